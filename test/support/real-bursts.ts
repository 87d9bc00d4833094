/** T90 in seconds, from the BATSE and Fermi GBM catalogs. */
export const CATALOG_T90: Record<string, number> = {
  'cat64ms.00105': 5.184,
  'cat64ms.00143': 50.816,
  'cat64ms.00219': 29.696,
  'cat64ms.00398': 25.6,
  'cat64ms.00543': 4.864,
  'glg_tte_n3_bn080916009_v01.fit.gz': 62.98,
  'glg_tte_n5_bn170817529_v00.fit': 2.048,
  'glg_tte_n6_bn090510016_v00.fit': 0.96,
  'glg_tte_n6_bn110721200_v00.fit': 21.82,
};

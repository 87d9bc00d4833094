const SYMBOLS = new Set(
  `H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb Sr Y Zr Nb Mo Tc Ru
  Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At
  Rn Fr Ra Ac Th Pa U`.split(/\s+/),
);

const TERM = /([A-Z][a-z]*)(\d+(?:\.\d+)?)?/g;

/** The elements of a formula such as Gd3Al2Ga3O12 or Cd0.9Zn0.1Te, with their numbers of atoms. */
export function atomsOf(formula: string): [symbol: string, count: number][] {
  return [...formula.matchAll(TERM)].map((term) => [term[1], Number(term.at(2) ?? 1)]);
}

export function formulaFault(formula: string): string | undefined {
  const atoms = atomsOf(formula);
  if (formula.replace(TERM, '') !== '' || atoms.length === 0 || atoms.some(([, count]) => count === 0)) {
    return `"${formula}" is not a formula like Gd3Al2Ga3O12`;
  }
  const unknown = atoms.find(([symbol]) => !SYMBOLS.has(symbol));
  return unknown && `unknown element "${unknown[0]}"`;
}

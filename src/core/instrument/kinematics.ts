export const ELECTRON_REST_KEV = 510.99895;

/** Cosine of the Compton angle when `firstKev` goes to the electron and `secondKev` stays with the photon. Below -1: impossible. */
export function comptonCosine(firstKev: number, secondKev: number): number {
  return 1 - ELECTRON_REST_KEV / secondKev + ELECTRON_REST_KEV / (firstKev + secondKev);
}

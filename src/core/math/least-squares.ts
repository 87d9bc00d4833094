import { CholeskyDecomposition, Matrix } from 'ml-matrix';

export interface LinearFit {
  coefficients: number[];
  /** A square root of the coefficients' covariance: times standard normals, it gives draws of their errors. */
  errorRoot: number[][];
  errors: number[];
  chiSquared: number;
}

/** Fits a sum of `terms` to `values`, whose weights are inverse variances. Null where the terms are not independent. */
export function fitLinear(terms: Float64Array[], values: Float64Array, weights: Float64Array): LinearFit | null {
  const product = (a: Float64Array, b: Float64Array) => {
    let total = 0;
    for (let i = 0; i < a.length; i++) total += a[i] * b[i] * weights[i];
    return total;
  };
  const normal = new CholeskyDecomposition(
    terms.map((a, i) => terms.map((b, j) => (i < j ? product(a, b) : product(b, a)))),
  );
  const lower = normal.lowerTriangularMatrix;
  const independent = terms.every((term, i) => lower.get(i, i) ** 2 > 1e-10 * product(term, term));
  if (!normal.isPositiveDefinite() || !independent) return null;
  const covariance = normal.solve(Matrix.eye(terms.length));
  const projections = terms.map((term) => product(term, values));
  const coefficients = covariance.mmul(Matrix.columnVector(projections)).to1DArray();
  return {
    coefficients,
    errorRoot: covariance.mmul(lower).to2DArray(),
    errors: covariance.diag().map(Math.sqrt),
    chiSquared: product(values, values) - coefficients.reduce((total, c, i) => total + c * projections[i], 0),
  };
}

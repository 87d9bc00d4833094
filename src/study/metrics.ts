import { centroid, type FieldImage } from '../core/imaging/field.ts';
import { sum } from '../core/math/arrays.ts';
import { separationDeg, type Direction } from '../core/sky/directions.ts';

const WINDOW = 7;
const [C1, C2] = [0.01 ** 2, 0.03 ** 2];

export function meanSquaredError(a: FieldImage, b: FieldImage): number {
  return sum(a.values.map((value, i) => (value - b.values[i]) ** 2)) / a.values.length;
}

/**
 * Wang et al. (2004), for values that range over 1: the mean, over every 7 × 7 window, of
 * (2 μa μb + C1) (2 σab + C2) / ((μa² + μb² + C1) (σa² + σb² + C2)), with sample variances. These are scikit-image's defaults.
 */
export function structuralSimilarity({ size, values: a }: FieldImage, { values: b }: FieldImage): number {
  const [across, n] = [size - WINDOW + 1, WINDOW ** 2];
  let total = 0;
  for (let corner = 0; corner < across * size; corner++) {
    if (corner % size >= across) continue;
    let [sumA, sumB, squares, products] = [0, 0, 0, 0];
    for (let row = corner; row < corner + WINDOW * size; row += size) {
      for (let i = row; i < row + WINDOW; i++) {
        sumA += a[i];
        sumB += b[i];
        squares += a[i] * a[i] + b[i] * b[i];
        products += a[i] * b[i];
      }
    }
    const [meanProduct, meanSquares] = [(sumA * sumB) / n ** 2, (sumA ** 2 + sumB ** 2) / n ** 2];
    const [covariance, variances] = [(products - n * meanProduct) / (n - 1), (squares - n * meanSquares) / (n - 1)];
    total += ((2 * meanProduct + C1) * (2 * covariance + C2)) / ((meanSquares + C1) * (variances + C2));
  }
  return total / across ** 2;
}

/** The paper's peak offset: from the truth to the intensity-weighted centroid. Negative pixels count as empty. */
export function centroidOffsetDeg(image: FieldImage, truth: Direction<'instrument'>): number | null {
  const toward = centroid(image, 0);
  return toward && separationDeg(toward, truth);
}

const shapes = new WeakMap<ArrayBufferView, readonly number[]>();

type TypedArray = ArrayBufferView & { readonly length: number };

/** Gives a typed array the shape that it has in other languages, such as `[height, width, 4]`, and returns it. */
export function shaped<Values extends TypedArray>(array: Values, shape: readonly number[]): Values {
  if (shape.reduce((count, side) => count * side, 1) !== array.length) {
    throw new RangeError(`Cannot give ${array.length} numbers the shape ${shape.join(" × ")}`);
  }
  shapes.set(array, shape);
  return array;
}

export function shapeOf(array: TypedArray): readonly number[] {
  return shapes.get(array) ?? [array.length];
}

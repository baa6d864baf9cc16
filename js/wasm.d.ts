// What Emscripten makes of the C interface: see CMakeLists.txt.
type Functions = Record<`_${string}`, (...values: (number | bigint)[]) => number>;

export default function start(): Functions & {
  HEAPU8: Uint8Array;
  UTF8ToString(address: number): string;
  addFunction(callback: (address: number) => void, signature: string): number;
};

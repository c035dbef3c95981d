/** Makes an image one that every provider takes: upright, and small in both pixels and bytes. */
import photon, { type PhotonImage } from '@silvia-odwyer/photon-node';
import { imageMeta } from 'image-meta';

/** Anthropic's models scale anything longer down to this. */
const MAX_EDGE = 1568;
/** Every later request of the session carries it again. */
const MAX_BYTES = 1024 * 1024;
const MAX_PIXELS = 100_000_000;
const JPEG_QUALITIES = [85, 65, 45, 20];

export interface FittedImage {
  bytes: Uint8Array;
  width: number;
  height: number;
  original: { width: number; height: number };
}

/** JPEG has no transparency, and would show what is transparent as black. */
function flattenOnWhite(image: PhotonImage): PhotonImage {
  const pixels = image.get_raw_pixels();
  for (let at = 0; at < pixels.length; at += 4) {
    const opacity = (pixels[at + 3] ?? 255) / 255;
    for (let part = at; part < at + 4; part++)
      pixels[part] = part === at + 3 ? 255 : (pixels[part] ?? 0) * opacity + 255 * (1 - opacity);
  }
  return new photon.PhotonImage(pixels, image.get_width(), image.get_height());
}

/** A camera stores a photo as its sensor lay, with an EXIF orientation from 1 to 8 that says how to turn it. */
function turnUpright(image: PhotonImage, orientation: number): PhotonImage {
  if (orientation === 1) return image;
  const [width, height] = [image.get_width(), image.get_height()];
  const from = new Uint32Array(image.get_raw_pixels().buffer);
  const to = new Uint32Array(from.length);
  const [swaps, flipsX, flipsY] = [
    orientation >= 5,
    [2, 3, 7, 8].includes(orientation),
    [3, 4, 6, 7].includes(orientation),
  ];
  from.forEach((pixel, index) => {
    const [column, row] = [index % width, Math.floor(index / width)];
    const [x, y] = [flipsX ? width - 1 - column : column, flipsY ? height - 1 - row : row];
    to[swaps ? x * height + y : y * width + x] = pixel;
  });
  return new photon.PhotonImage(new Uint8Array(to.buffer), swaps ? height : width, swaps ? width : height);
}

function encode(image: PhotonImage, isPhoto: boolean): Uint8Array {
  const lossless = isPhoto ? undefined : image.get_bytes();
  if (lossless && lossless.length <= MAX_BYTES) return lossless;
  const flat = flattenOnWhite(image);
  for (const quality of JPEG_QUALITIES) {
    const bytes = flat.get_bytes_jpeg(quality);
    if (bytes.length <= MAX_BYTES) return bytes;
  }
  return flat.get_bytes_jpeg(5);
}

function unlessDamaged<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    throw new Error('The image is damaged or cut short.', { cause });
  }
}

export function fitImage(bytes: Uint8Array): FittedImage {
  const { width, height, orientation = 1, type } = unlessDamaged(() => imageMeta(bytes));
  if (width * height > MAX_PIXELS)
    throw new Error(`At ${width}×${height} it is over the limit of 100 megapixels.`);
  const decoded = unlessDamaged(() => photon.PhotonImage.new_from_byteslice(bytes));
  const scale = Math.min(1, MAX_EDGE / Math.max(width, height));
  const original = orientation >= 5 ? { width: height, height: width } : { width, height };
  // A GIF may be animated, which some providers refuse.
  if (scale === 1 && bytes.length <= MAX_BYTES && orientation === 1 && type !== 'gif')
    return { bytes, width, height, original };
  const shrink = (edge: number): number => Math.max(1, Math.round(edge * scale));
  const small =
    scale < 1
      ? photon.resize(decoded, shrink(width), shrink(height), photon.SamplingFilter.CatmullRom)
      : decoded;
  const upright = turnUpright(small, orientation);
  return {
    width: upright.get_width(),
    height: upright.get_height(),
    original,
    bytes: encode(upright, type === 'jpg'),
  };
}

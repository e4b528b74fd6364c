// Not SVG: it can hold a script, so it is only ever shown as text.
const IMAGE_NAME = /\.(png|jpe?g|gif|webp|avif|bmp)$/i;

export function imageType(path: string): string | undefined {
  const ending = IMAGE_NAME.exec(path)?.[1]?.toLowerCase();
  return ending && `image/${ending.replace("jpg", "jpeg")}`;
}

/** A picture's path in a prompt, with its spaces escaped. Splitting by it leaves the paths at the odd places. */
export const IMAGE_PATH = /(?<=^|\s)(\/(?:\\.|[^\s\\]){1,1000}\.(?:png|jpe?g|gif|webp))(?=\s|$)/i;

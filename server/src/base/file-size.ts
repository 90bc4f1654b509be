/** In bytes on disk, and in characters in an editor. */
export const maxFileSize = 8 * 1024 * 1024;

export const tooLarge = `The file is larger than ${maxFileSize / 2 ** 20} MB.`;

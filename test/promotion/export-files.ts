import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";

const bytesOf = (content) => Buffer.from(typeof content === "string" ? content : JSON.stringify(content));

export function writeFolder(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytesOf(content));
  }
  return folder;
}

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([size, value]) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, size);
      return field;
    }),
  );
}

/** Deflated, with UTF-8 names and no flag that says so. */
export function writeZip(file, files) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), bytesOf(content)];
    const packed = deflateRawSync(data);
    const sizes = fields([4, crc32(data)], [4, packed.length], [4, data.length], [2, name.length], [2, 0]);
    const header = Buffer.concat([fields([2, 20], [2, 0], [2, 8], [4, 0]), sizes]);
    directory.push(
      Buffer.concat([fields([4, 0x02014b50], [2, 20]), header, Buffer.alloc(10), fields([4, offset]), name]),
    );
    bodies.push(Buffer.concat([fields([4, 0x04034b50]), header, name, packed]));
    offset += bodies.at(-1).length;
  }
  const [listing, count] = [Buffer.concat(directory), directory.length];
  const end = fields([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, listing.length], [4, offset], [2, 0]);
  writeFileSync(file, Buffer.concat([...bodies, listing, end]));
  return file;
}

import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import type { Entry, Options, ZipFile } from "yauzl";
import { messageOf, UserError } from "../../core/errors.ts";

/** The JSON files of a zip or a folder, by their `/`-separated paths. */
export interface Archive {
  paths: string[];
  read(path: string): Promise<unknown>;
  close(): void;
}

const LARGEST_FILE_MB = 256;

function isData(path: string): boolean {
  return /\.json$/i.test(path) && !/(?:^|\/)(?:__MACOSX\/|\._)/.test(path);
}

async function parse(path: string, size: number, load: () => Promise<Buffer>): Promise<unknown> {
  if (size > LARGEST_FILE_MB * 2 ** 20)
    throw new UserError(`${path} is over the limit of ${LARGEST_FILE_MB} MB a file.`);
  try {
    return JSON.parse(new TextDecoder().decode(await load()));
  } catch (error) {
    throw new UserError(`${path} cannot be read as JSON (${messageOf(error)}).`);
  }
}

async function openFolder(folder: string): Promise<Archive> {
  const paths = (await readdir(folder, { recursive: true })).map((path) => path.replaceAll(sep, "/")).filter(isData);
  return {
    paths,
    read: async (path) => parse(path, (await stat(join(folder, path))).size, () => readFile(join(folder, path))),
    close: () => {},
  };
}

async function openZip(file: string): Promise<Archive> {
  const { default: yauzl } = await import("yauzl");
  // Slack writes names in UTF-8 without setting the flag that says so.
  const zip = await promisify<string, Options, ZipFile>(yauzl.open)(file, { autoClose: false, decodeStrings: false });
  const entries = new Map<string, Entry>();
  await new Promise((resolve, reject) => {
    zip.on("entry", (entry: Entry) => entries.set(String(entry.fileName).replaceAll("\\", "/"), entry));
    zip.on("end", resolve).on("error", reject);
  });
  const open = promisify<Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip));
  return {
    paths: [...entries.keys()].filter(isData),
    read(path) {
      const entry = entries.get(path) as Entry;
      return parse(path, entry.uncompressedSize, async () => buffer(await open(entry)));
    },
    close: () => zip.close(),
  };
}

export async function openArchive(path: string): Promise<Archive> {
  try {
    return (await stat(path)).isDirectory() ? await openFolder(path) : await openZip(path);
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "there is no such file" : messageOf(error);
    throw new UserError(
      `Cannot open ${path} (${cause}). Give the zip that Slack exported, or the folder it unpacks to.`,
    );
  }
}

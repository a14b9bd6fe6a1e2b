import { changeEndpoints } from "./changes.ts";
import { chatEndpoints } from "./chat.ts";

export const endpoints = { ...chatEndpoints, ...changeEndpoints };

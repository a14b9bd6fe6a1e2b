import { canonicalJson, isRecord, type Json, type JsonObject } from "../../core/json.ts";

const SCHEMAS_BY_NAME = ["properties", "$defs", "definitions"];
const SCHEMAS_IN_PLACE = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"];

function mapValues(record: JsonObject, change: (value: Json, name: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
}

/** OpenAI wants every array to have `items`, and neither provider takes draft 7's list of them. */
function withItems(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(withItems);
  if (!isRecord(schema)) return schema;
  const inner = mapValues(schema, (value, keyword) => {
    if (SCHEMAS_BY_NAME.includes(keyword) && isRecord(value)) return mapValues(value, withItems);
    return SCHEMAS_IN_PLACE.includes(keyword) ? withItems(value) : value;
  });
  if (![schema.type].flat().includes("array")) return inner;
  const { items = {} } = inner;
  return { ...inner, items: Array.isArray(items) ? (items.length > 0 ? { anyOf: items } : {}) : items };
}

/** The properties of all the branches. One that they describe differently may be any of those. */
function propertiesOf(branches: JsonObject[]): JsonObject {
  const all = branches.map(({ properties }) => (isRecord(properties) ? properties : {}));
  return mapValues(Object.assign({}, ...all), (last, name) => {
    const forms = new Map(all.flatMap((each) => each[name] ?? []).map((form) => [canonicalJson(form), form]));
    return forms.size > 1 ? { anyOf: [...forms.values()] } : last;
  });
}

/**
 * Providers refuse a whole request for one tool whose schema is not a plain object with properties. What is offered may
 * be looser than the tool's own schema, against which its arguments are still checked.
 */
export function offeredSchema(schema: JsonObject): JsonObject {
  const { $schema: _draft, not: _not, enum: _enum, anyOf, oneOf, allOf, ...root } = withItems(schema) as JsonObject;
  const branches = [anyOf, oneOf, allOf].flat().filter((branch) => isRecord(branch)) as JsonObject[];
  return { ...root, properties: propertiesOf([root, ...branches]) };
}

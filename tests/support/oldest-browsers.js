// Prints, as JSON, what scripts and styles use that one of these browsers lacks, by MDN's data.
// usage: node check.js '{"chrome": "86"}' FILE...

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parse } from "acorn";
import { full } from "acorn-walk";
import * as css from "css-tree";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const [wanted, ...files] = process.argv.slice(2);
const oldest = Object.entries(JSON.parse(wanted));

const numeric = (version) =>
  version
    .replace("≤", "")
    .split(".")
    .reduce((sum, part, at) => sum + part / 1000 ** at, 0);

function isMissing(feature) {
  const has = (_browser, version) => (range) =>
    range.version_added &&
    numeric(range.version_added) <= numeric(version) &&
    !range.flags &&
    !range.prefix &&
    !range.alternative_name &&
    !(range.version_removed && numeric(range.version_removed) <= numeric(version));
  const support = feature?.__compat?.support;
  return (
    Boolean(support) && oldest.some(([browser, version]) => ![support[browser]].flat().some(has(browser, version)))
  );
}

function byName(tables, found = new Map()) {
  for (const [key, feature] of tables.flatMap(Object.entries).filter(([key]) => key !== "__compat")) {
    const name = key.replace(/_static$/, "");
    byName([feature], found.set(name, [...(found.get(name) ?? []), feature]));
  }
  return found;
}

// Whose method or function it is can't be known without running it, so a name counts only if nothing has it.
const methods = byName([data.api, data.javascript.builtins]);
const functions = byName([data.css.types]);
const areAllMissing = (features) => features?.every(isMissing);
const INTERFACES = { document: "Document", navigator: "Navigator", window: "Window", crypto: "Crypto" };

const own = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined);
const globalNamed = (name) => own(data.javascript.builtins, name) ?? own(data.api, name) ?? own(data.api.Window, name);

function* inSelector(tree) {
  for (const { name, type, children } of css.findAll(tree, (node) => /^(Pseudo|Nesting)/.test(node.type))) {
    if (isMissing(own(data.css.selectors, name ?? "nesting")))
      yield type === "NestingSelector" ? "nesting" : `:${name}`;
    const list = name === "not" && children.first.children;
    const isSimple = list?.size === 1 && list.first.children.size === 1;
    if (list && !isSimple && isMissing(data.css.selectors.not.selector_list))
      yield `:not(${css.generate(children.first)})`;
  }
}

function* inText(text) {
  try {
    if (/:[a-z]/.test(text)) yield* inSelector(css.parse(text, { context: "selectorList" }));
  } catch {
    // It is no selector.
  }
}

function* inNode(node, declared) {
  const { classes, operators, regular_expressions: patterns } = data.javascript;
  const syntax = {
    "static block": node.type === "StaticBlock" && classes.static.initialization_blocks,
    "#name in": node.left?.type === "PrivateIdentifier" && classes.private_class_fields_in,
    "top-level await": node.type === "Program" && hasAwait(node) && operators.await.top_level,
    lookbehind: /\(\?<[=!]/.test(node.regex?.pattern) && patterns.lookbehind_assertion,
    "/d": node.regex?.flags.includes("d") && data.javascript.builtins.RegExp.hasIndices,
  };
  for (const [name, feature] of Object.entries(syntax)) if (isMissing(feature)) yield name;
  if (node.type === "Identifier" && !declared.has(node.name) && isMissing(globalNamed(node.name))) yield node.name;
  if (node.type === "MemberExpression" && !node.computed) {
    const [owner, name] = [globalNamed(own(INTERFACES, node.object.name) ?? node.object.name), node.property.name];
    if (isMissing(own(owner, `${name}_static`) ?? own(owner, name))) yield `.${name}`;
  }
  const method = node.callee?.property?.type === "Identifier" && !node.callee.computed && node.callee.property.name;
  if (areAllMissing(methods.get(method))) yield `.${method}`;
  if (typeof node.value === "string") yield* inText(node.value);
  if (node.type === "TemplateLiteral") yield* inText(node.quasis.map((part) => part.value.cooked).join("x"));
}

function hasAwait(node) {
  if (!node || typeof node !== "object" || /Function/.test(node.type)) return false;
  return node.type === "AwaitExpression" || Object.values(node).some(hasAwait);
}

function inScript(source) {
  const [nodes, declared] = [[], new Set()];
  full(parse(source, { ecmaVersion: 2022, sourceType: "module" }), (node, _state, kind) => {
    if (kind === "VariablePattern" || kind === "Pattern") declared.add(node.name);
    for (const specifier of node.specifiers ?? []) declared.add(specifier.local.name);
    nodes.push(node);
  });
  return nodes.flatMap((node) => [...inNode(node, declared)]);
}

function unitNamed(unit) {
  const { length } = data.css.types;
  const kind = { d: "dynamic", s: "small", l: "large" }[/^([dsl])v(h|w|i|b|min|max)$/.exec(unit)?.[1]];
  return kind
    ? length[`viewport_percentage_units_${kind}`]
    : unit.startsWith("cq")
      ? length.container_query_length_units
      : own(length, unit);
}

function inStyles(source) {
  const found = [];
  css.walk(css.parse(source, { parseCustomProperty: true }), function (node) {
    const [, prefix, name] = /^(-\w+-)?(.*)/.exec(this.declaration?.property ?? node.property ?? "");
    const property = own(data.css.properties, name);
    const note = (feature, words) => isMissing(feature) && found.push(words);
    const isPrefixedToo = () => this.block.children.some((other) => other.property === `-webkit-${name}`);
    if (node.type === "Declaration" && !prefix && !(this.block && isPrefixedToo())) note(property, name);
    if (node.type === "Identifier" && !isMissing(property)) note(own(property, node.name), `${name}: ${node.name}`);
    if (node.type === "Function" && areAllMissing(functions.get(node.name))) found.push(`${node.name}()`);
    if (node.type === "Dimension") note(unitNamed(node.unit), node.unit);
    if (node.type === "Atrule") note(own(data.css["at-rules"], node.name), `@${node.name}`);
    if (node.type === "FeatureRange") note(data.css["at-rules"].media.range_syntax, "a range in @media");
    if (node.type === "Rule") found.push(...inSelector(node.prelude));
    if (this.rule && (node.type === "Rule" || node.type === "Raw") && !this.declaration)
      note(data.css.selectors.nesting, "nesting");
  });
  return found;
}

const uses = (file) => [...new Set((file.endsWith(".css") ? inStyles : inScript)(readFileSync(file, "utf8")))];
console.log(JSON.stringify(Object.fromEntries(files.map((file) => [file, uses(file)]))));

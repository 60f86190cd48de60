// Keeps C++ meaning the same when a `glm::vec3` member becomes a `glm::vec4`. glm has no `.xyz` unless it is asked for.
import type { Place } from "../../base/source";
import type { Expression, Item } from "../../model/syntax";
import { withoutAliases } from "../../model/types";
import type { Use } from "../editing/code";
import { appendItem } from "../editing/list-parts";
import { between, type Rewriter } from "../editing/rewrite";
import { codeAt } from "../editing/source-text";

export class GlmWidener {
  constructor(
    private readonly narrow: string,
    private readonly wide: string,
    private readonly rewriter: Rewriter,
  ) {}

  widenDefault(value: Place, isArray: boolean): void {
    const code = codeAt(value);
    if (/^\{\s*\}$/.test(code)) return;
    if (isArray) this.rewriter.doubt("the default value of an array of vectors was not widened");
    else if (code.startsWith("{")) this.rewriter.wrap(value, `{${this.narrow}`, ", 0}");
    else this.rewriter.wrap(value, `${this.wide}(`, ", 0)");
  }

  /** `lane` is the new lane's value: one that the operation leaves harmless. */
  widenValue(value: Expression, arrayDepth: number = 0, lane: string = "0"): void {
    const items = itemsOf(value);
    const opening = codeAt(value.place).search(/[({]/);
    if (arrayDepth > 0) {
      for (const item of items ?? []) this.widenValue(item.value, arrayDepth - 1);
    } else if (!items || opening < 0) {
      this.rewriter.wrap(value.place, `${this.wide}(`, `, ${lane})`);
    } else if (opening > 0) {
      const { source, start } = value.place;
      const isSpelledOut = items.length === 3 && codeAt(between(source, start, start + opening)) === this.narrow;
      if (!isSpelledOut) return this.rewriter.wrap(value.place, `${this.wide}(`, `, ${lane})`);
      this.rewriter.replace(between(source, start, start + opening), this.wide);
      appendItem(value.place, lane, this.rewriter);
    } else if (items.length > 1 || (items[0] && !isScalar(items[0].value))) {
      appendItem(value.place, lane, this.rewriter);
    }
  }

  rewriteUse({ node, outer, parent, grandparent }: Use): void {
    if (parent?.kind === "member" && parent.object === outer && /^[xyzrgbstp]$/.test(parent.name)) return;
    if (node.kind === "index" && !node.type) return;
    const isArray = node.type !== undefined && withoutAliases(node.type).kind === "array";
    if (parent?.kind === "assign" && parent.target === outer) {
      if (grandparent?.kind !== "expression") this.rewriter.doubt("the value of an assignment becomes a 4-vector");
      const { operator, value } = parent;
      const lane = /^[/%]/.test(operator) ? "1" : "0";
      if (operator === "=" || isArray || value.type) {
        if (!isScalar(value)) this.widenValue(value, isArray ? 1 : 0, lane);
      } else {
        this.rewriter.wrap(value.place, `${this.wide}(${this.narrow}(`, `), ${lane})`);
      }
    } else if (
      isArray ||
      parent?.kind === "sizeof" ||
      (parent?.kind === "unary" && /^(?:&|\+\+|--)$/.test(parent.operator))
    ) {
      this.rewriter.doubt(`some code takes the address or the size of a member that is no longer a \`${this.narrow}\``);
    } else {
      const callee = parent?.kind === "call" ? codeAt(parent.callee.place) : undefined;
      const isBound = parent?.kind === "declare" && withoutAliases(parent.variable.type).kind === "pointer";
      if (isBound || (callee !== undefined && (!callee.startsWith("glm::") || callee.includes("value_ptr")))) {
        this.rewriter.doubt(`a reference to a \`${this.narrow}\` member now gets a copy`);
      }
      this.rewriter.wrap(node.place, `${this.narrow}(`, ")");
    }
  }
}

function itemsOf(value: Expression): readonly Item[] | undefined {
  if (value.kind === "list") return value.items;
  return value.kind === "construct" ? value.args : undefined;
}

function isScalar({ type }: Expression): boolean {
  return type !== undefined && withoutAliases(type).kind === "scalar";
}

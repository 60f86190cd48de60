// Keeps C++ meaning the same when a `glm::vec3` member becomes a `glm::vec4`. glm has no `.xyz` unless it is asked for.
import type { Variable } from "../../model/declarations";
import type { Expression, Item } from "../../model/syntax";
import { bareKindOf, type Type, withoutAliases } from "../../model/types";
import type { SyntaxNode } from "../../model/walk";
import { calleesOf, indexOfArgument, nameOf } from "../audit/callees";
import type { Flow } from "../audit/flow";
import type { Use } from "../editing/code";
import { appendItem } from "../editing/list-parts";
import { between, type Rewriter } from "../editing/rewrite";
import { codeAt } from "../editing/source-text";
import { writtenIn } from "../editing/written";

export class GlmWidener {
  constructor(
    private readonly narrow: string,
    private readonly wide: string,
    private readonly rewriter: Rewriter,
    private readonly flow: Flow,
  ) {}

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
    const isArray = bareKindOf(node.type) === "array";
    if (parent?.kind === "assign" && parent.target === outer) {
      if (grandparent?.kind !== "expression")
        this.rewriter.doubt("the value of an assignment becomes a 4-vector", parent.place);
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
      this.rewriter.doubt(
        `some code takes the address or the size of a member that is no longer a \`${this.narrow}\``,
        node.place,
      );
    } else {
      if (!this.takesCopy(outer, parent)) {
        this.rewriter.doubt(`code that may need the \`${this.narrow}\` member itself now gets a copy`, node.place);
      }
      this.rewriter.wrap(node.place, `${this.narrow}(`, ")");
    }
  }

  /** Whether a temporary with the same three values does as well. */
  private takesCopy(value: Expression, parent: SyntaxNode | undefined): boolean {
    const { flow } = this;
    switch (parent?.kind) {
      case "binary":
        return parent.operator !== ">>";
      case "expression":
      case "assign":
      case "list":
      case "unary":
        return true;
      case "declare":
        return !isReference(parent.variable.type);
      case "jump":
        return !isReference(flow.routineOf(value).returns);
      case "conditional":
      case "group":
        return this.takesCopy(parent, flow.parentOf(parent));
      case "call":
      case "construct": {
        const index = indexOfArgument(parent, value);
        const parameters = calleesOf(flow, parent).map((callee) => callee.parameters[index]);
        if (parameters.length === 0)
          return /^(?:glm::(?!value_ptr|decompose|intersect)|push_back$)/.test(nameOf(parent));
        return parameters.every((each) => each && (!isReference(each.type) || isConstant(each)));
      }
      default:
        return false;
    }
  }
}

/** Of a reference, whose `const` is on either side of the type's name. */
function isConstant({ typePlace }: Variable): boolean {
  const written = writtenIn(typePlace.source);
  return [written.indexAt(typePlace.start) - 1, written.indexAt(typePlace.end)].some(
    (index) => written.text(index) === "const",
  );
}

function isReference(type: Type | undefined): boolean {
  const bare = type && withoutAliases(type);
  return bare?.kind === "pointer" && bare.isReference === true;
}

function itemsOf(value: Expression): readonly Item[] | undefined {
  if (value.kind === "list") return value.items;
  return value.kind === "construct" ? value.args : undefined;
}

function isScalar({ type }: Expression): boolean {
  return bareKindOf(type) === "scalar";
}

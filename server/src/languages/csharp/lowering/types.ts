// Lowers the types that C# code names, and keeps what all further lowering needs to know of its surroundings.
import type { Node } from "web-tree-sitter";
import type { Place, SourceFile } from "../../../base/source";
import { type Unknown, unknown } from "../../../base/unknown";
import type { Type } from "../../../model/types";
import { classType } from "../../linking/lowered-file";
import { BlockLowering } from "../../parsing/block-lowering";
import { partsOf } from "../../parsing/file-tree";
import type { DoubtfulBranch } from "../directives";
import { anyObject, arrayOf, builtInType } from "../types";

export function partOf(node: Node | null | undefined, type: string): Node | undefined {
  return partsOf(node).find((part) => part.type === type);
}

/** Whether the keyword or the punctuator is one of the node's own. */
export function hasToken(node: Node, token: string): boolean {
  return node.children.some((child) => (child.type === "modifier" ? child.text : child.type) === token);
}

export abstract class TypeLowering extends BlockLowering {
  /** The scope in which the names of types are looked up. */
  protected abstract readonly scope: string;

  constructor(
    source: SourceFile,
    protected readonly doubtful: readonly DoubtfulBranch[],
  ) {
    super(source);
  }

  /** A keyword is a name after `@`. */
  protected override nameOf(name: Node | null | undefined): string {
    return this.textOf(name?.type === "generic_name" ? name.firstChild : name).replace(/^@/, "");
  }

  /** Without type arguments, and without `global::`. */
  protected dottedNameOf(node: Node | null | undefined): string {
    if (node?.type === "alias_qualified_name") return this.nameOf(node.childForFieldName("name"));
    if (node?.type !== "qualified_name" && node?.type !== "member_access_expression") return this.nameOf(node);
    const qualifier = this.deeper(node, () => this.dottedNameOf(node.firstChild));
    return `${qualifier}.${this.nameOf(node.childForFieldName("name"))}`;
  }

  protected typeArgumentsOf(name: Node | null | undefined): Type[] | undefined {
    const list = partOf(name, "type_argument_list");
    return list && partsOf(list).map((part) => this.typeOf(part));
  }

  protected typeOf(node: Node | null | undefined): Type {
    if (!node) return anyObject;
    const inner = (): Type => this.deeper(node, () => this.typeOf(node.childForFieldName("type")));
    switch (node.type) {
      case "predefined_type":
      case "implicit_type":
        return builtInType(this.textOf(node)) ?? { kind: "opaque", name: this.textOf(node) };
      case "array_type":
      case "pointer_type":
        return arrayOf(inner());
      case "nullable_type":
      case "ref_type":
      case "scoped_type":
        return inner();
      case "tuple_type":
      case "function_pointer_type":
        return anyObject;
      default: {
        const args = this.deeper(node, () => this.typeArgumentsOf(node.childForFieldName("name") ?? node));
        return { ...classType(this.dottedNameOf(node), this.scope), args };
      }
    }
  }

  /** The outermost doubtful branch that holds the place, of those that start after that offset. */
  protected branchAround({ start }: Place, after: number): DoubtfulBranch | undefined {
    return this.doubtful.find((branch) => branch.start > after && branch.start <= start && start < branch.end);
  }

  protected doubtAbout(place: Place, after: number): Unknown | undefined {
    const branch = this.branchAround(place, after);
    return branch && unknown(`it depends on \`#if ${branch.condition}\`, which the project does not decide`, place);
  }
}

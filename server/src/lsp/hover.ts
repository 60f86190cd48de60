// Answers hovers on structs, members, binding calls and kernels' heads.
import { type Hover, type HoverParams, MarkupKind } from "vscode-languageserver";
import type { Place } from "../base/source";
import type { PointedStruct } from "../model/view";
import { bindingHover, kernelHover } from "../render/binding-hover";
import { type HoverStyle, structHover } from "../render/hover";
import type { Theme } from "../render/svg";
import { type Context, pointOf } from "./context";
import { rangeOf } from "./documents";
import { bindingAt, kernelAt } from "./navigation";

export interface HoverLook {
  readonly style: HoverStyle;
  readonly theme: Theme;
}

export function hoverLook({ client, preferences }: Pick<Context, "client" | "preferences">): HoverLook {
  const markdownStyle = (preferences.hoverByteMap ?? client.drawsImages) ? "picture" : "markdown";
  return { style: client.readsMarkdown ? markdownStyle : "plain", theme: preferences.theme };
}

function hoverAt(place: Place, value: string, style: HoverStyle): Hover {
  const kind = style === "plain" ? MarkupKind.PlainText : MarkupKind.Markdown;
  return { range: rangeOf(place), contents: { kind, value } };
}

export function hoverOn(struct: PointedStruct, { style, theme }: HoverLook): Hover {
  return hoverAt(struct.place, structHover(struct, style, theme), style);
}

export function hover(context: Context, params: HoverParams): Hover | null {
  const point = pointOf(context, params);
  if (!point) return null;
  const { service, analysis } = context;
  const look = hoverLook(context);
  const struct = analysis.isSettled ? service.layoutAt(...point) : service.provisionalLayoutAt(...point);
  if (struct) return hoverOn(struct, look);
  const kernel = kernelAt(context, ...point);
  if (kernel) {
    const { place } = kernel.parameter ?? kernel.kernel;
    return hoverAt(place, kernelHover(kernel, service.feedsOf(kernel), look.style), look.style);
  }
  const binding = bindingAt(context, ...point);
  if (!binding) return null;
  return hoverAt(binding.place, bindingHover(binding, look.style, service.targets(point[0]).device), look.style);
}

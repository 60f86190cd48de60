// Answers hovers on structs, members, binding calls and kernels' heads.
import { type Hover, type HoverParams, MarkupKind } from "vscode-languageserver";
import type { Place } from "../base/source";
import { bindingHover, kernelHover } from "../render/binding-hover";
import { type HoverStyle, structHover } from "../render/hover";
import { type Context, pointOf } from "./context";
import { rangeOf } from "./documents";
import { bindingAt, kernelAt } from "./navigation";

function styleFor({ client, preferences }: Context): HoverStyle {
  if (!client.readsMarkdown) return "plain";
  return (preferences.hoverByteMap ?? client.drawsImages) ? "picture" : "markdown";
}

function hoverAt(place: Place, value: string, style: HoverStyle): Hover {
  const kind = style === "plain" ? MarkupKind.PlainText : MarkupKind.Markdown;
  return { range: rangeOf(place), contents: { kind, value } };
}

export function hover(context: Context, params: HoverParams): Hover | null {
  const point = pointOf(context, params);
  if (!point) return null;
  const { service, analysis } = context;
  const style = styleFor(context);
  const struct = analysis.isSettled ? service.layoutAt(...point) : service.provisionalLayoutAt(...point);
  if (struct) return hoverAt(struct.place, structHover(struct, style, context.preferences.theme), style);
  const kernel = kernelAt(context, ...point);
  if (kernel) {
    const { place } = kernel.parameter ?? kernel.kernel;
    return hoverAt(place, kernelHover(kernel, service.feedsOf(kernel), style), style);
  }
  const binding = bindingAt(context, ...point);
  if (!binding) return null;
  return hoverAt(binding.place, bindingHover(binding, style, service.targets(point[0]).device), style);
}

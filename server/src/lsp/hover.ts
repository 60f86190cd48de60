import { type Hover, type HoverParams, MarkupKind } from "vscode-languageserver";
import { bindingHover } from "../render/binding-hover";
import { type HoverStyle, structHover } from "../render/hover";
import { type Context, pointOf } from "./context";
import { rangeOf } from "./documents";
import { bindingAt } from "./navigation";

function styleFor({ client, preferences }: Context): HoverStyle {
  if (!client.readsMarkdown) return "plain";
  return (preferences.hoverByteMap ?? client.drawsImages) ? "picture" : "markdown";
}

export function hover(context: Context, params: HoverParams): Hover | null {
  const point = pointOf(context, params);
  if (!point) return null;
  const style = styleFor(context);
  const kind = style === "plain" ? MarkupKind.PlainText : MarkupKind.Markdown;
  const { service, preferences } = context;
  const struct = service.layoutAt(...point);
  if (struct) {
    return { range: rangeOf(struct.place), contents: { kind, value: structHover(struct, style, preferences.theme) } };
  }
  const binding = bindingAt(context, ...point);
  if (!binding) return null;
  const value = bindingHover(binding, style, service.targets(point[0]).device);
  return { range: rangeOf(binding.place), contents: { kind, value } };
}

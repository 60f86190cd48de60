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
  const { service, analysis, preferences } = context;
  const struct = service.layoutAt(...point);
  if (struct) {
    // While the folders are being listed, the service takes the workspace to be small and its answer to be final.
    const view = analysis.lastReport ? struct.view : { ...struct.view, isProvisional: true };
    const value = structHover({ ...struct, view }, style, preferences.theme);
    return { range: rangeOf(struct.place), contents: { kind, value } };
  }
  const binding = bindingAt(context, ...point);
  if (!binding) return null;
  const value = bindingHover(binding, style, service.targets(point[0]).device);
  return { range: rangeOf(binding.place), contents: { kind, value } };
}

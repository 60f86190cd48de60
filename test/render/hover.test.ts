import { expect, test } from "vitest";
import { structHover } from "../../server/src/render/hover";
import { codeBlock, codeSpan, prose } from "../../server/src/render/markdown";
import { renderSvg, themes } from "../../server/src/render/svg";
import { lens, viewOf } from "./view";

test("a member's hover points at its row and says where it is", () => {
  const view = lens();
  const field = view.record.fields[2];
  const hover = structHover({ view, field, place: field.place }, "picture", "dark").replaceAll("&emsp;", "");
  expect(hover).toContain("| ▸ **`axis`** float3 | @32, 16 B | @32, 16 B | @20, 16 B |");
  expect(hover).toContain("**≠ @4, 16 B**");
  expect(hover).toContain("`axis` is at byte 32 for the kernel, linux-x64, macos-arm64; byte 20 for windows-x64.");
  expect(Buffer.from(/base64,(.*)\)/.exec(hover)?.[1] ?? "", "base64").toString()).toBe(renderSvg(view, "dark"));
});

test("a huge struct's hover stays under the length at which VS Code cuts it", () => {
  const text = `struct S { ${Array.from({ length: 5000 }, (_, index) => `char c${index}; float4 v${index};`).join("")} };`;
  const view = viewOf(text, text.replaceAll("float4", "cl_float4"));
  expect(structHover({ view, place: view.record.place }, "picture", "light").length).toBeLessThan(100_000);
});

test("users' text stays text in Markdown and in SVG", () => {
  expect(prose("see [a](http://b) <img> *c* `[d](e)`")).toBe("see \\[a\\](http\\://b) \\<img\\> \\*c\\* `[d](e)`");
  expect(codeSpan("a`b")).toBe("`` a`b ``");
  expect(codeBlock("```", "text")).toBe("````text\n```\n````");
  const view = lens();
  const svg = renderSvg({ ...view, record: { ...view.record, name: '<b a="&">\u0007' } });
  expect(svg).toContain("<title>&#60;b a=&#34;&#38;&#34;&#62;\uFFFD:");
});

function luminance(colour: string) {
  const digits = colour.length === 4 ? colour.replace(/\w/g, "$&$&") : colour;
  const channels = [1, 3, 5].map((at) => parseInt(digits.slice(at, at + 2), 16) / 255);
  const [r, g, b] = channels.map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

test.each(themes)("in the %s theme, every name has a contrast of 4.5 with its box", (theme) => {
  const text = "struct S { int a, b, c, d, e, f; };";
  const svg = renderSvg(viewOf(text, text), theme);
  const ink = luminance(/fill="(#\w+)">a</.exec(svg)?.[1] ?? "");
  const fills = new Set([...svg.matchAll(/<rect [^>]*fill="(#\w+)"/g)].map((match) => luminance(match[1])));
  expect(fills.size).toBe(7);
  for (const fill of fills) expect((Math.max(ink, fill) + 0.05) / (Math.min(ink, fill) + 0.05)).toBeGreaterThan(4.5);
});

import { insertAfter, insertAt, lineEndOf } from "../../base/edits";
import { safe, type Finding, type Fix } from "../../model/finding";

export function nativeOrderFixes({ place }: Finding): Fix[] {
  const { source } = place;
  const isImported = /^[ \t]*import\s+java\.nio\.(?:\*|ByteOrder)\s*;/m.test(source.text);
  const neighbour = /^import\s+java\.nio\.ByteBuffer\s*;/m.exec(source.text);
  const name = isImported || neighbour ? "ByteOrder" : "java.nio.ByteOrder";
  const edits = [insertAfter(place, `.order(${name}.nativeOrder())`)];
  if (neighbour && !isImported) {
    edits.push(
      insertAt(source, neighbour.index + neighbour[0].length, `${lineEndOf(source)}import java.nio.ByteOrder;`),
    );
  }
  return [{ title: "Add .order(ByteOrder.nativeOrder())", safety: safe, edits }];
}

// An attribute or an operator may make a kernel or a buffer, and the shared operations want a call for each.
import type { Place } from "../../base/source";
import type { Call, Interpreter } from "../../trace/library";

export function callAt({ frame, eventTime }: Interpreter, name: string, place: Place): Call {
  return {
    name,
    path: name,
    args: [],
    typeArguments: [],
    form: "call",
    place,
    namePlace: place,
    frame,
    time: eventTime,
  };
}

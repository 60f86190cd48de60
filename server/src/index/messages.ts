// Tells a string that is shown to a person from one that the program acts on, by the call or statement that it is in.

const printers = /^(?:print|printf|println|puts|perror|eprintln|panic|WriteLine|static_assert)$/;
const standardStreams = /^(?:cout|cerr|clog|stdout|stderr)$/;
/** The project's own, as in `logError`, `av_log` and `BuildException`. Some functions of such a name take other strings too. */
const likelyPrinters =
  /^(?:log|print|warn|err|fatal|die|debug|trace|assert|message|usage)|^(?:info|critical)$|(?:error|exception|warning|_log|_log_\w+|_printf)$/i;
/** Calls whose value is their argument's text. */
const formatters = /^(?:format|string|str|String|tr|_)$/;

/** Whether the call passes its strings on to the one around it. An empty name is a plain parenthesis. */
export function passesTextOn(callee: string): boolean {
  return callee === "" || formatters.test(callee);
}

/** Whether a word before a string, in its statement and outside any other call, shows that it is a message. */
export function leadsToMessage(word: string): boolean {
  return standardStreams.test(word) || throwsNext(word);
}

/** All strings after such a word are messages, whatever calls they are in. */
export function throwsNext(word: string): boolean {
  return word === "throw" || word === "raise";
}

export function isMessageOf(callee: string, value: string): boolean {
  return printers.test(callee) || (/^\s*[^\s#-].* /.test(value) && likelyPrinters.test(callee));
}

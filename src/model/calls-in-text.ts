const CALL_MARKUP =
  /<tool_call>|<function_call>|<function=|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]|<\|python_tag\|>|\bto=functions\.\w|<[|｜]tool[_▁]call/i;

const NAME_KEY = String.raw`\b(?:name|tool|tool_name|function|action)["']?\s{0,8}:\s{0,8}`;

/** A name with arguments is a call, even if no such tool exists. */
const CALL_OBJECT = new RegExp(
  String.raw`${NAME_KEY}["']?[\w.-]{1,64}["']?,?\s{1,24}["']?(?:arguments|args)["']?\s{0,8}:\s{0,8}["']?\{|` +
    String.raw`${NAME_KEY}["'][\w.-]{1,64}["'],\s{0,24}["'](?:arguments|args|parameters)["']\s{0,8}:`,
  "i",
);

/** In snake_case or camelCase, as tools are named. */
const TOOL_LIKE = String.raw`[a-z][a-z\d]{0,40}[_A-Z]\w{1,64}`;
const LITERAL = String.raw`(?:["'\d[{]|[Tt]rue\b|[Ff]alse\b)`;
const TYPE = String.raw`(?:str|string|int|integer|number|bool|boolean)\b`;

/** Words that mark a sentence as an offer, a refusal or an explanation rather than an action. */
const HYPOTHETICAL =
  /\b(?:if|once|when|whenever|after your?|later|(?:on|upon|pending|with) your (?:go-ahead|signal|word|approval|confirmation)|as soon as|until|before|unless|without|not|never|cannot|need|needs|requires?|instead of|rather than)\b|n['’]t\b/i;
const CLARIFICATION_REQUEST =
  /\b(?:which|what|who|could you|can you|do you|should I|shall I|would you)\b[^.?!\n]{0,200}\?|(?:\b(?:please|just|kindly) |^|[.!]\s)(?:provide|specify|give|send|share|confirm)\b|\b(?:I|we)(?:['’]ll| will)?(?: just| only| still| first)? (?:need|require) (?!to (?!know))|\b(?:tell|give|send) me\b|\blet me know (?:which|what|the)\b/i;

const createAlternation = (names: readonly string[]) => `(?:${names.map(RegExp.escape).join("|") || "(?!)"})`;

/** Matches any of the tools. A name that is a plain word, such as "run", counts in prose only if marked as a name. */
function createNamePatterns(toolNames: readonly string[]) {
  const exact = createAlternation(toolNames);
  const distinctive = createAlternation(toolNames.filter((name) => !/^[A-Z]?[a-z]+$/.test(name)));
  const quote = "[`*\"']";
  const inProse = String.raw`(?:${quote}{1,3}${exact}${quote}{1,3}|\b${distinctive}\b|\b${exact}(?= tool\b))`;
  return { exact, distinctive, inProse: `${inProse}(?: (?:tool|function|macro|command))?` };
}

/** The call itself, as JSON, YAML, XML or code, or a tool's name with values for its arguments. */
function hasLiteralCall(
  content: string,
  { exact, distinctive, inProse }: ReturnType<typeof createNamePatterns>,
): boolean {
  const key = String.raw`[\`*"']{0,3}\w{1,40}[\`*"']{0,3}\s?[:=]`;
  const pair = String.raw`${key} ?(?!${TYPE})[^\s,]{1,80}`;
  const forms = [
    String.raw`\{\s{0,24}["']?${NAME_KEY}${distinctive}\s{0,8}[,}]`,
    String.raw`(?:^|\n)${inProse}:?\s{1,8}${pair}(?:[,\s]{1,8}${pair}|\s{0,8}$)`,
    // With bare words alone it may be a signature, and inside a line it may be anyone's code.
    String.raw`(?:^|\n)\`?${distinctive}\((?:[\w./-]{1,64}, ?){1,8}["'\d]`,
    String.raw`${NAME_KEY}["'](?:functions\.)?${exact}["']`,
    String.raw`${NAME_KEY}${exact}(?:,|\s{0,8}\n)\s{0,24}(?:arguments|args|parameters|action input)\s?:`,
    String.raw`["']${exact}["']\s{0,8}:\s{0,8}\{|<${exact}>\s{0,24}[<{]|<${exact} \w{1,40}=`,
    String.raw`(?<![\w.])(?:functions\.|default_api\.)?${exact}\(\s{0,24}(?:["'{<\d]|\w{1,40}\s?[=:](?!=|\s?${TYPE}))`,
    String.raw`${inProse}(?:[^\n.{]{0,100}:)?\s{0,8}(?:\`{3}\w{0,12}\s{0,8})?\{\s{0,24}${key}`,
    String.raw`${inProse}(?: with)? \`?\w{1,40}=[^\s=]`,
    String.raw`${inProse}[^\n.]{0,40} with (?:the following|these) (?:arguments|parameters):\s{0,24}[-*] ${key}\s?["'\d]`,
  ];
  return new RegExp(forms.join("|"), "i").test(content);
}

/** A call to an unknown tool resembles ordinary code, so it requires additional evidence. */
function hasUnknownToolCall(content: string, argumentNames: readonly string[]): boolean {
  const createCallPattern = (key: string) => String.raw`${TOOL_LIKE}\(\s{0,24}${key} ?[=:] ?${LITERAL}`;
  const forms = [
    String.raw`\{\s{0,24}["']?tool(?:_name)?["']?\s{0,8}:\s{0,8}["']${TOOL_LIKE}["']`,
    // The whole reply, and not quoted as code.
    String.raw`^(?:\`{3}tool_\w{1,8}\s{1,8})?\[?${createCallPattern(String.raw`\w{1,40}`)}[^()]{0,2000}\)\]?(?:\s{1,8}\`{3})?$`,
    // The call uses an argument name of an offered tool.
    String.raw`(?:^|\n)\`?${createCallPattern(createAlternation(argumentNames))}`,
  ];
  return new RegExp(forms.join("|")).test(content.trim());
}

/** Whether the model states that it is making a call. A conditional offer to make one does not count. */
function hasNarratedCall(content: string, { inProse }: ReturnType<typeof createNamePatterns>): boolean {
  const tool = `(?:the )?(?:(?:tool|function|macro) )?${inProse}`;
  const willDo = String.raw`\b(?:(?:I|we)(?: will| shall|['’]ll|(?: am| are|['’]m|['’]re) going to)|let me|let['’]s)`;
  const isDoing = String.raw`\bI(?: am|['’]m| have|['’]ve)?(?: now| just)?|^\W{0,4}(?:now )?`;
  const narration = new RegExp(
    [
      `${willDo}(?: now| first| go ahead and)? (?:call|use|run|invoke|execute|trigger) ${tool}`,
      `(?:${isDoing}) ?(?:calling|running|invoking|executing|called|ran|invoked|executed) ${tool}(?! (?:will|would|is|does|gives|lets|returns)\\b)`,
      `${inProse} (?:will(?: now)? be|is being|has been) (?:called|used|run|invoked|executed)`,
    ].join("|"),
    "i",
  );
  const sentences = content.split(/(?<=[.!?])\s|\n/);
  return (
    sentences.some((sentence) => narration.test(sentence.trim()) && !HYPOTHETICAL.test(sentence)) &&
    !CLARIFICATION_REQUEST.test(content)
  );
}

/** Whether a reply tries to call a tool in its text, well-formed or not. Naming a tool is not calling it. */
export function hasCallInText(
  content: string,
  toolNames: readonly string[],
  argumentNames: readonly string[] = [],
): boolean {
  if (CALL_MARKUP.test(content) || CALL_OBJECT.test(content)) return true;
  // Some models escape underscores as in Markdown.
  const text = content.replaceAll("\\_", "_");
  const names = createNamePatterns(toolNames);
  return (
    hasLiteralCall(text, names) || hasUnknownToolCall(text, argumentNames) || hasNarratedCall(text, names)
  );
}

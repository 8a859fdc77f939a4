// SmolLM2-135M was not trained to call tools, and its own template has no place for them. These two templates
// add the common <tool_call> format and show the model how to use the first tool. That is enough for it to
// make real calls, which each server parses as it would for any model. Keep the two saying the same thing.

const EXAMPLE_VALUES = ["Lima", "notes.txt", "Oslo"];

/** Worked examples of the first tool. `ask` and `call` write its arguments in one template language. */
function examples(name: string, ask: (value: string) => string, call: (value: string) => string): string {
  return EXAMPLE_VALUES.map(
    (value) =>
      `<|im_start|>user\nCall ${name} with${ask(value)}.<|im_end|>\n` +
      `<|im_start|>assistant\n${toolCall(name, `{ ${call(value)} }`)}<|im_end|>\n`,
  ).join("");
}

function toolCall(name: string, args: string): string {
  return `<tool_call>\n{"name": "${name}", "arguments": ${args} }\n</tool_call>`;
}

const TOOLS_HEADING = "<|im_start|>system\nYou can call these tools:\n";

/** Jinja, for llama-server. */
export const JINJA_TEMPLATE = [
  `{% if tools %}${TOOLS_HEADING}`,
  "{% for tool in tools %}{{ tool.function | tojson }}\n{% endfor %}<|im_end|>\n",
  "{% set first = tools[0].function %}{% set keys = (first.parameters or {}).required or [] %}",
  examples(
    "{{ first.name }}",
    (value) => `{% for key in keys %} {{ key }} ${value}{% endfor %}`,
    (value) => `{% for key in keys %}{% if not loop.first %}, {% endif %}"{{ key }}": "${value}"{% endfor %}`,
  ),
  "{% endif %}",
  "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content or '' }}",
  "{% for call in message.tool_calls or [] %}",
  toolCall("{{ call.function.name }}", "{{ call.function.arguments | tojson }}"),
  "{% endfor %}<|im_end|>\n{% endfor %}",
  "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}",
].join("");

/** A Go template, for Ollama, which grants the `tools` capability to any template that reads `.Tools`. */
export const GO_TEMPLATE = [
  `{{ if .Tools }}${TOOLS_HEADING}`,
  "{{ range .Tools }}{{ json .Function }}\n{{ end }}<|im_end|>\n",
  "{{ $first := (index .Tools 0).Function }}{{ $keys := $first.Parameters.Required }}",
  examples(
    "{{ $first.Name }}",
    (value) => `{{ range $keys }} {{ . }} ${value}{{ end }}`,
    (value) => `{{ range $i, $key := $keys }}{{ if $i }}, {{ end }}"{{ $key }}": "${value}"{{ end }}`,
  ),
  "{{ end }}",
  "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}",
  "{{ if .ToolCalls }}{{ range .ToolCalls }}",
  toolCall("{{ .Function.Name }}", "{{ json .Function.Arguments }}"),
  "{{ end }}{{ end }}<|im_end|>\n{{ end }}",
  "<|im_start|>assistant\n",
].join("");

const THINKING_EXAMPLES = [
  ["What is 3 + 4?", "I add 3 and 4, which makes 7.", "7"],
  ["What colour is grass?", "Grass has chlorophyll, so it is green.", "Green."],
  ["How many legs have two cats?", "One cat has 4 legs, and twice 4 is 8.", "8"],
]
  .map(
    ([ask, thought, answer]) =>
      `<|im_start|>user\n${ask}<|im_end|>\n<|im_start|>assistant\n<think>\n${thought}\n</think>\n\n${answer}<|im_end|>\n`,
  )
  .join("");

const NO_THOUGHT = "<think>\n\n</think>\n\n";

/** These teach it to reason in tags instead. As Qwen3's does, each ends with an empty block when that is off. */
export const THINKING_JINJA_TEMPLATE = [
  THINKING_EXAMPLES,
  "{% for message in messages %}<|im_start|>{{ message.role }}\n",
  "{% if message.reasoning_content %}<think>\n{{ message.reasoning_content }}\n</think>\n\n{% endif %}",
  "{{ message.content or '' }}<|im_end|>\n{% endfor %}",
  "{% if add_generation_prompt %}<|im_start|>assistant\n",
  `{% if enable_thinking is defined and not enable_thinking %}${NO_THOUGHT}{% endif %}{% endif %}`,
].join("");

export const THINKING_GO_TEMPLATE = [
  THINKING_EXAMPLES,
  "{{ range .Messages }}<|im_start|>{{ .Role }}\n",
  "{{ if .Thinking }}<think>{{ .Thinking }}</think>\n\n{{ end }}{{ .Content }}<|im_end|>\n{{ end }}",
  `<|im_start|>assistant\n{{ if and .IsThinkSet (not .Think) }}${NO_THOUGHT}{{ end }}`,
].join("");

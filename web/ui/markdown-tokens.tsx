import "./markdown.css";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type JSX, useContext } from "solid-js";
import { Dynamic } from "solid-js/web";
import { CopyableCode } from "./copyable-code.tsx";
import { FileLink, OpenFileContext, TextWithFiles } from "./file-link.tsx";
import { asFileMention } from "./file-mentions.ts";
import { Code, Visible } from "./visible.tsx";

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

const renderAll = (tokens: Token[]): JSX.Element => (tokens as MarkedToken[]).map(render);

function renderRow(tag: "th" | "td", cells: Tokens.TableCell[]): JSX.Element {
  return (
    <tr>
      {cells.map(({ tokens }) => (
        <Dynamic component={tag}>{renderAll(tokens)}</Dynamic>
      ))}
    </tr>
  );
}

/** A link to a file opens it, where files can be opened. Any other shows as its source. */
function LocalLink({ token }: { token: Tokens.Link }): JSX.Element {
  const file = useContext(OpenFileContext) && asFileMention(token.href);
  return (
    <FileLink file={file}>
      <Visible text={file ? token.text : token.raw} />
    </FileLink>
  );
}

function render(token: MarkedToken): JSX.Element {
  switch (token.type) {
    case "space":
      return null;
    case "heading":
      // The page and the card have the first two levels.
      return <Dynamic component={token.depth <= 2 ? "h3" : "h4"}>{renderAll(token.tokens)}</Dynamic>;
    case "paragraph":
      return <p>{renderAll(token.tokens)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return <Dynamic component={token.type}>{renderAll(token.tokens)}</Dynamic>;
    case "br":
    case "hr":
      return <Dynamic component={token.type} />;
    case "list":
      return token.ordered ? (
        <ol start={token.start}>{renderAll(token.items)}</ol>
      ) : (
        <ul>{renderAll(token.items)}</ul>
      );
    case "list_item":
      return <li>{renderAll(token.tokens)}</li>;
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        <table>
          <thead>{renderRow("th", token.header)}</thead>
          <tbody>{token.rows.map((row) => renderRow("td", row))}</tbody>
        </table>
      );
    case "code":
      return <CopyableCode text={token.text} />;
    case "codespan":
      return (
        <FileLink file={asFileMention(token.text)}>
          <code>
            <Visible text={token.text} />
          </code>
        </FileLink>
      );
    case "link":
      if (!SAFE_LINK.test(token.href)) return <LocalLink token={token} />;
      return (
        <a href={token.href} title={token.href} target="_blank" rel="noopener noreferrer">
          <OpenFileContext.Provider value={undefined}>{renderAll(token.tokens)}</OpenFileContext.Provider>
        </a>
      );
    case "text":
      return token.tokens ? renderAll(token.tokens) : <TextWithFiles text={token.text} />;
    case "escape":
      return token.text;
    // HTML, images and link definitions show as their source: nothing runs, loads or hides.
    case "html":
      return token.block ? <Code text={token.raw.trimEnd()} /> : <Visible text={token.raw} />;
    default:
      return <Visible text={token.raw} />;
  }
}

export default function MarkdownTokens(props: { text: string }): JSX.Element {
  return <div class="markdown">{renderAll(Lexer.lex(props.text))}</div>;
}

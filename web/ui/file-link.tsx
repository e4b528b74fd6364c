import "./file-link.css";
import { createContext, type JSX, type ParentProps, useContext } from "solid-js";
import { type FileMention, splitAtFileMentions } from "./file-mentions.ts";
import { Visible } from "./visible.tsx";

/** Where nothing provides it, a path is plain text. */
export const OpenFileContext = createContext<(file: FileMention) => void>();

export function FileLink(props: ParentProps<{ file: FileMention | undefined }>): JSX.Element {
  const open = useContext(OpenFileContext);
  const { file } = props;
  if (!open || !file) return props.children;
  return (
    <button type="button" class="file-link" title={file.path} onClick={() => open(file)}>
      {props.children}
    </button>
  );
}

/** As `Visible`, and each path in it opens its file. */
export function TextWithFiles(props: { text: string }): JSX.Element {
  if (!useContext(OpenFileContext)) return <Visible text={props.text} />;
  return splitAtFileMentions(props.text).map(({ text, file }) => (
    <FileLink file={file}>
      <Visible text={text} />
    </FileLink>
  ));
}

import { createContext } from "preact";
import { useContext, useMemo, useRef } from "preact/hooks";
import { Markdown } from "../markdown/markdown";
import { type Origin, OriginContext, type PictureProps } from "../markdown/origin";
import { useScope } from "../surface/scope";
import type { TextFile } from "../wire";

/** Undefined while they are on their way. */
const Pictures = createContext<TextFile["pictures"] | undefined>(undefined);

interface Props extends Omit<Origin, "Picture"> {
  text: string;
  pictures?: TextFile["pictures"];
}

/** Markdown whose relative pictures and links lead to files. */
export function Prose({ text, pictures, firstLine, fragment, typed, open }: Props) {
  const { key } = useScope();
  const opener = useRef(open);
  opener.current = open;
  const origin = useMemo<Origin>(
    () => ({ firstLine, fragment, typed, Picture, open: (...link) => opener.current(...link) }),
    [firstLine, fragment, typed],
  );
  return (
    <OriginContext.Provider value={origin}>
      <Pictures.Provider value={pictures}>
        <Markdown source={text} of={key} outline />
      </Pictures.Provider>
    </OriginContext.Provider>
  );
}

function Picture({ path, alt, ...more }: PictureProps) {
  const picture = useContext(Pictures)?.[path];
  if (!picture) return <span>{alt}</span>;
  if (picture.url) return <img src={picture.url} alt={alt} {...more} />;
  return (
    <span class="document-missing" title={picture.problem}>
      Picture not shown: {alt || path}
    </span>
  );
}

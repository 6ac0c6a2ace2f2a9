import { type ComponentChildren, createContext } from "preact";
import { useContext } from "preact/hooks";
import { SurfaceContext } from "../surface/scope";
import { colorMode } from "../theme/theme";
import { addressOf } from "./address";
import { goTo } from "./anchors";
import { OriginContext, type PictureProps } from "./origin";
import { mayMultiply } from "./svg";

const InLink = createContext(false);

interface LinkProps {
  href: string;
  title?: string;
  class?: string;
  children?: ComponentChildren;
}

/** An address that cannot be followed is shown on hover. */
export function Link({ href, title, children, ...rest }: LinkProps) {
  const origin = useContext(OriginContext);
  const nested = useContext(InLink);
  const address = addressOf(href);
  const label = <InLink.Provider value={true}>{children}</InLink.Provider>;
  if (address.kind === "web" && !nested) {
    return (
      <a {...rest} href={href} title={title} target="_blank" rel="noopener noreferrer">
        {label}
      </a>
    );
  }
  if (nested || address.kind !== "relative" || (address.path && !origin)) {
    return (
      <span {...rest} title={nested ? undefined : href}>
        {children}
      </span>
    );
  }
  const follow = (event: Event) => {
    event.preventDefault();
    if (address.path) origin?.open(address.path, address.fragment);
    else goTo((event.currentTarget as Element).closest(".markdown") as Element, address.fragment);
  };
  return (
    // biome-ignore lint/a11y/useValidAnchor: the place has no address of its own
    <a {...rest} href="#" title={title ?? (address.path || undefined)} onClick={follow}>
      {label}
    </a>
  );
}

interface Props extends Omit<PictureProps, "path"> {
  src: string;
  /** What a `<picture>` has in its place for each colour mode. */
  themed?: { light?: string; dark?: string };
}

/** A remote picture is a link, since fetching it would tell its host what the agent put in the address. */
export function Picture({ src: usual, themed, ...props }: Props) {
  const origin = useContext(OriginContext);
  // The server counts the elements of an embedded SVG in a surface's own text, and not in the chat or a file.
  const counted = !!useContext(SurfaceContext) && (!origin || origin.typed);
  const only = /#gh-(light|dark)-mode-only$/.exec(usual)?.[1];
  if (only && only !== colorMode.value) return null;
  const src = themed?.[colorMode.value] ?? usual;
  const address = addressOf(src);
  if (address.kind === "embedded") {
    if (counted || !mayMultiply(src)) return <img src={src} {...props} alt={props.alt} />;
    return <span class="markdown-unshown">{props.alt || "Picture"}</span>;
  }
  if (address.kind === "relative" && address.path && origin)
    return <origin.Picture path={address.path} {...props} />;
  const name = props.alt || /([^/?#]+)\/?(?:[?#]|$)/.exec(src.slice(0, 500))?.[1] || "Picture";
  if (!src) return <span class="markdown-unshown">{name}</span>;
  return (
    <Link href={src} title={props.title} class="markdown-unshown">
      {name}
    </Link>
  );
}

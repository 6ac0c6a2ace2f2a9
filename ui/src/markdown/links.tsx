import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { addressOf } from "./address";
import { OriginContext, type PictureProps } from "./origin";

/** An address that cannot be followed is shown on hover. */
export function Link({
  href,
  title,
  children,
}: {
  href: string;
  title?: string;
  children: ComponentChildren;
}) {
  const origin = useContext(OriginContext);
  const address = addressOf(href);
  if (address.kind === "web") {
    return (
      <a href={href} title={title} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  if (address.kind !== "relative" || !address.path || !origin) return <span title={href}>{children}</span>;
  const follow = (event: Event) => {
    event.preventDefault();
    origin.open(address.path, address.fragment);
  };
  return (
    // biome-ignore lint/a11y/useValidAnchor: the place has no address of its own
    <a href="#" title={title ?? href} onClick={follow}>
      {children}
    </a>
  );
}

/** A remote picture is a link, since fetching it would tell its host what the agent put in the address. */
export function Picture({ src, ...props }: Omit<PictureProps, "path"> & { src: string }) {
  const origin = useContext(OriginContext);
  const address = addressOf(src);
  if (address.kind === "embedded") return <img src={src} {...props} alt={props.alt} />;
  if (address.kind === "relative" && address.path && origin)
    return <origin.Picture path={address.path} {...props} />;
  return (
    <Link href={src} title={props.title}>
      {props.alt || src}
    </Link>
  );
}

import { Action, OwnerHint } from "../chat/action";
import { useSession } from "../session/session";

/** The extensions that kept sending messages, each with the way to let it go on. */
export function PausedExtensions() {
  return (
    <div class="timeline-paused">
      {useSession().paused.value.map(({ id, name }) => (
        <div key={id} class="notice notice-warning" role="alert">
          <p>
            <strong>{name}</strong> is paused, since it kept sending messages. What it sends now is held.
          </p>
          <Action
            class="button button-small"
            request={{ type: "unpause_extension", extension: id }}
            label="Resume"
          />
        </div>
      ))}
      <OwnerHint />
    </div>
  );
}

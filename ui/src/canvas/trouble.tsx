import { useSession } from "../session/session";
import { AskButton, Failure, useAsk } from "./ask";
import { isTroubled } from "./state";

/** Restarts an extension, for as long as it hangs or has failed. */
export function Remedy({ id }: { id: string }) {
  const extension = useSession().extensions.all.value.find((e) => e.id === id);
  const asker = useAsk();
  if (!extension || !isTroubled(extension)) return null;
  return (
    <>
      {" "}
      <AskButton
        asker={asker}
        request={{ type: "reload_extensions", extension: id }}
        label={`Restart ${extension.name}`}
        approves
      >
        Restart
      </AskButton>
      <Failure text={asker.error} />
    </>
  );
}

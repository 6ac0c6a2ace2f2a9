import { useEffect, useState } from "preact/hooks";
import { AskButton, Failure, useAsk } from "../canvas/ask";
import { revealed } from "../install/source";
import type { ExtensionInfo, Removal as Plan } from "../wire";

/** Lists what removing an extension deletes, and asks. */
export function Removal({
  extension: { id, name },
  onCancel,
}: {
  extension: ExtensionInfo;
  onCancel(): void;
}) {
  const asker = useAsk();
  const [plan, setPlan] = useState<Plan>();
  useEffect(() => void asker.ask({ type: "plan_removal", extension: id }, setPlan), []);
  return (
    <div class="rights-removal question panel">
      {plan?.deletes.map(({ path, holds }) => (
        <div key={path}>
          <p>
            This deletes <span class="path">{revealed(path)}</span>
          </p>
          {holds && <p class="quiet">{revealed(holds.join(", "))}</p>}
        </div>
      ))}
      {plan?.notes?.map((note) => (
        <p key={note}>{note}</p>
      ))}
      <div class="buttons">
        <AskButton
          asker={asker}
          request={{ type: "remove_extension", extension: id }}
          disabled={!plan}
          approves
        >
          Delete {name}
        </AskButton>
        <button type="button" class="button button-small" onClick={onCancel}>
          Cancel
        </button>
      </div>
      <Failure text={asker.error} />
    </div>
  );
}

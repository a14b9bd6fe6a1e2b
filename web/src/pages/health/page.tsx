import type { ReactNode } from "react";
import { Page, useView } from "../../parts/page.tsx";
import { AuditLog } from "./audit.tsx";
import { Orders } from "./orders.tsx";
import { Overview } from "./overview.tsx";

export function HealthPage(): ReactNode {
  const [view, switcher] = useView({ overview: "Overview", orders: "Standing orders", audit: "Audit log" });
  return (
    <Page title="Health" lead="Whether everything is working, and who changed what.">
      <div className="stack">
        {switcher}
        {view === "overview" && <Overview />}
        {view === "orders" && <Orders />}
        {view === "audit" && <AuditLog />}
      </div>
    </Page>
  );
}

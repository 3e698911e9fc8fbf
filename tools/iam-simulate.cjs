// Puts the cases on standard input to iam-simulate's unvalidated engine, its fastest. See tests/support/peer.rs.
// That engine takes no session or resource policy, so cases that name their `principal` go to the validating one.
const { runSimulation, runUnsafeSimulation } = require("@cloud-copilot/iam-simulate");

const named = (policies) => policies.map((policy, index) => ({ name: `p${index}`, policy }));
const cases = JSON.parse(require("fs").readFileSync(0));
const simulations = cases.map((one) => ({
  identityPolicies: named(one.identity),
  permissionBoundaryPolicies: one.boundary.length ? named(one.boundary) : undefined,
  serviceControlPolicies: one.scps.map((level, depth) => ({ orgIdentifier: `ou-${depth}`, policies: named(level) })),
  resourceControlPolicies: one.rcps?.length ? [{ orgIdentifier: "root", policies: named(one.rcps) }] : [],
  sessionPolicy: one.session ?? undefined,
  resourcePolicy: one.resource_policy ?? undefined,
  request: {
    principal: one.principal ?? "arn:aws:iam::111122223333:role/deployer",
    action: one.action,
    resource: { resource: one.resource, accountId: one.owner ?? "111122223333" },
    contextVariables: one.context,
  },
}));
const report = (answers, start) => console.log(JSON.stringify({ answers, seconds: (performance.now() - start) / 1000 }));
if (cases.some((one) => one.principal)) {
  const start = performance.now();
  Promise.all(simulations.map((simulation) => runSimulation(simulation, {}))).then((results) =>
    report(results.map((result) => result.overallResult ?? JSON.stringify(result.errors)), start),
  );
} else {
  const evaluate = () => simulations.map((simulation) => runUnsafeSimulation(simulation, {}));
  // The first pass warms the compiler up.
  evaluate();
  const start = performance.now();
  report(evaluate(), start);
}

// Puts the cases on standard input to iam-simulate's unvalidated engine, its fastest. See tests/support/peer.rs.
const { runUnsafeSimulation } = require("@cloud-copilot/iam-simulate");

const FULL_ACCESS = { Version: "2012-10-17", Statement: [{ Effect: "Allow", Principal: "*", Action: "*", Resource: "*" }] };
const named = (policies) => policies.map((policy, index) => ({ name: `p${index}`, policy }));
const simulations = JSON.parse(require("fs").readFileSync(0)).map((one) => ({
  identityPolicies: named(one.identity),
  permissionBoundaryPolicies: one.boundary.length ? named(one.boundary) : undefined,
  serviceControlPolicies: one.scps.map((level, depth) => ({ orgIdentifier: `ou-${depth}`, policies: named(level) })),
  resourceControlPolicies: one.rcps?.length ? [{ orgIdentifier: "root", policies: named([FULL_ACCESS, ...one.rcps]) }] : [],
  sessionPolicy: one.session ?? undefined,
  resourcePolicy: one.resource_policy ?? undefined,
  request: {
    principal: one.principal ?? "arn:aws:iam::111122223333:role/deployer",
    action: one.action,
    resource: { resource: one.resource, accountId: one.owner ?? "111122223333" },
    contextVariables: one.context,
  },
}));
const evaluate = () => simulations.map((simulation) => runUnsafeSimulation(simulation, {}));
// The first pass warms the compiler up.
evaluate();
const start = performance.now();
const answers = evaluate();
console.log(JSON.stringify({ answers, seconds: (performance.now() - start) / 1000 }));

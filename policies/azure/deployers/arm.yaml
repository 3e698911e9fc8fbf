schema: iamready.workload/v1
name: arm
cloud: azure
about: Whoever deploys an ARM template. The template's resources give the needs
sources:
  roles: https://learn.microsoft.com/azure/role-based-access-control/built-in-roles
source: roles

features:
  lifecycle: { about: "Deploying it again, and deleting it all" }
  register-providers: { about: "Resource Manager registers the template's resource providers", default: true }

identities:
  deployer:
    about: Whoever deploys the template
    principal: self

unseen:
  - what a deployment in complete mode or a deployment stack deletes
  - the rarer checks on linked resources, such as the approval of some private endpoints

types:
  # The template itself is one, and so is each module. Built-in roles that can deploy have deployments/*.
  "Microsoft.Resources/deployments":
    needs:
      - reason: Validate the deployment, and follow its progress
        actions:
          - Microsoft.Resources/deployments/validate/action
          - Microsoft.Resources/deployments/operations/read
          - Microsoft.Resources/deployments/operationstatuses/read
        phases: [create, update]
        inferred: true
  "Microsoft.Resources/resourceGroups":
    arm_type: Microsoft.Resources/subscriptions/resourceGroups

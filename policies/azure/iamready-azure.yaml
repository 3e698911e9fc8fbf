schema: iamready.workload/v1
name: iamready-azure
cloud: azure
about: iamready itself, checking an Azure subscription live
sources:
  calls: https://github.com/MicrosoftDocs/azure-docs/blob/main/articles/role-based-access-control/deny-assignments-rest.md
source: calls
features:
  aks: { about: Discover an AKS cluster's identities and subnets, default: true }
  workload-identity: { about: "Read the identities, federated credentials and key vaults that pods use", default: true }
  azure-policy: { about: Hold what is written against Azure Policy, default: true }
  pim: { about: Say when an eligible role would close a gap, default: true }
identities:
  caller:
    about: Whoever runs iamready
    principal: self
    needs:
      - reason: Read who holds which role, and what blocks it
        actions:
          - Microsoft.Authorization/roleAssignments/read
          - Microsoft.Authorization/roleDefinitions/read
          - Microsoft.Authorization/denyAssignments/read
      - reason: Read locks, and whether providers are registered
        actions: [Microsoft.Authorization/locks/read, Microsoft.Resources/subscriptions/providers/read]
        inferred: true
      - reason: Read the policies that may refuse a resource
        when: [azure-policy]
        actions:
          - Microsoft.Authorization/policyAssignments/read
          - Microsoft.Authorization/policyDefinitions/read
          - Microsoft.Authorization/policySetDefinitions/read
          - Microsoft.Authorization/policyExemptions/read
        inferred: true
      - reason: Read eligible roles
        when: [pim]
        actions: [Microsoft.Authorization/roleEligibilityScheduleInstances/read]
        inferred: true
      - reason: Read the cluster, its subnets and its identities
        when: [aks]
        actions:
          - Microsoft.ContainerService/managedClusters/read
          - Microsoft.ManagedIdentity/userAssignedIdentities/read
          - Microsoft.Network/virtualNetworks/subnets/read
        inferred: true
      - reason: Read the identities, federated credentials and key vaults that pods use
        when: [workload-identity]
        actions:
          - Microsoft.ManagedIdentity/userAssignedIdentities/read
          - Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/read
          - Microsoft.KeyVault/vaults/read
        inferred: true

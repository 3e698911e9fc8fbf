# Microsoft's built-in roles as of August 2026: https://learn.microsoft.com/azure/role-based-access-control/built-in-roles
# A fix takes the first that suffices, so they stand in order of how much they can change, then of how much they can read.
roles:
  - name: AcrPull
    id: 7f951dda-4ed3-4680-a7ca-43fe172d538d
    suggest_for: Microsoft.ContainerRegistry
    permissions:
      - actions: [Microsoft.ContainerRegistry/registries/pull/read]
  - name: Container Registry Repository Reader
    id: b93aa761-3e63-49ed-ac28-beffa264f7ac
    suggest_for: Microsoft.ContainerRegistry
    permissions:
      - data_actions:
          - Microsoft.ContainerRegistry/registries/repositories/metadata/read
          - Microsoft.ContainerRegistry/registries/repositories/content/read
  - name: Compute Gallery Image Reader
    id: cf7c76d2-98a3-4358-a134-615aa78bf44d
    suggest_for: Microsoft.Compute
    permissions:
      - actions: [Microsoft.Compute/galleries/images/read, Microsoft.Compute/galleries/images/versions/read]
  - name: Reader
    id: acdd72a7-3385-48ef-bd42-f606fba81ae7
    suggest_for: "*"
    permissions:
      - actions: ["*/read"]
  - name: AcrDelete
    id: c2f4ef07-c644-48eb-af81-4b1b4947fb11
    suggest_for: Microsoft.ContainerRegistry
    permissions:
      - actions: [Microsoft.ContainerRegistry/registries/artifacts/delete]
  - name: AcrPush
    id: 8311e382-0749-4cb8-b61a-304f252e45ec
    suggest_for: Microsoft.ContainerRegistry
    permissions:
      - actions: [Microsoft.ContainerRegistry/registries/pull/read, Microsoft.ContainerRegistry/registries/push/write]
  - name: Azure Kubernetes Service Cluster User Role
    id: 4abbcc35-e782-43d8-92c5-2d3f1bd2253f
    suggest_for: Microsoft.ContainerService
    permissions:
      - actions:
          - Microsoft.ContainerService/managedClusters/listClusterUserCredential/action
          - Microsoft.ContainerService/managedClusters/read
  - name: Storage Blob Data Reader
    id: 2a2b9908-6ea1-4ae2-8e65-a410df84e7d1
    suggest_for: Microsoft.Storage
    permissions:
      - actions:
          - Microsoft.Storage/storageAccounts/blobServices/containers/read
          - Microsoft.Storage/storageAccounts/blobServices/generateUserDelegationKey/action
        data_actions: [Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read]
  - name: Key Vault Secrets User
    id: 4633458b-17de-408a-b874-0445c86b69e6
    suggest_for: Microsoft.KeyVault
    permissions:
      - data_actions:
          - Microsoft.KeyVault/vaults/secrets/getSecret/action
          - Microsoft.KeyVault/vaults/secrets/readMetadata/action
  - name: Key Vault Certificate User
    id: db79e9a7-68ee-4b58-9aeb-b90e7c24fcba
    suggest_for: Microsoft.KeyVault
    permissions:
      - data_actions:
          - Microsoft.KeyVault/vaults/certificates/read
          - Microsoft.KeyVault/vaults/secrets/getSecret/action
          - Microsoft.KeyVault/vaults/secrets/readMetadata/action
          - Microsoft.KeyVault/vaults/keys/read
  - name: Disk Encryption Set Operator for Managed Disks
    id: 136d308c-0937-4a49-9bd7-edfb42adbffc
    suggest_for: Microsoft.Compute
    permissions:
      - actions: [Microsoft.Compute/diskEncryptionSets/*]
  - name: Container Registry Repository Writer
    id: 2a1e307c-b015-4ebd-883e-5b7698a07328
    suggest_for: Microsoft.ContainerRegistry
    permissions:
      - data_actions:
          - Microsoft.ContainerRegistry/registries/repositories/metadata/read
          - Microsoft.ContainerRegistry/registries/repositories/content/read
          - Microsoft.ContainerRegistry/registries/repositories/metadata/write
          - Microsoft.ContainerRegistry/registries/repositories/content/write
  - name: Monitoring Reader
    id: 43d0d8ad-25c7-4714-9337-8ba259a9fe05
    permissions:
      - actions: ["*/read", Microsoft.OperationalInsights/workspaces/search/action, Microsoft.Support/*]
  - name: Azure Kubernetes Service Cluster Admin Role
    id: 0ab0b1a8-8aac-4efd-b8c2-3ee1fb270be8
    suggest_for: Microsoft.ContainerService
    permissions:
      - actions:
          - Microsoft.ContainerService/managedClusters/listClusterAdminCredential/action
          - Microsoft.ContainerService/managedClusters/accessProfiles/listCredential/action
          - Microsoft.ContainerService/managedClusters/read
          - Microsoft.ContainerService/managedClusters/runcommand/action
  - name: Role Based Access Control Administrator
    id: f58310d9-a9f6-439a-9e8d-f62e7b41a168
    suggest_for: Microsoft.Authorization
    permissions:
      - actions:
          - Microsoft.Authorization/roleAssignments/write
          - Microsoft.Authorization/roleAssignments/delete
          - "*/read"
          - Microsoft.Support/*
  - name: Monitoring Metrics Publisher
    id: 3913510d-42f4-4e42-8a64-420c390055eb
    suggest_for: Microsoft.Insights
    permissions:
      - actions:
          - Microsoft.Insights/Register/Action
          - Microsoft.Support/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
        data_actions: [Microsoft.Insights/Metrics/Write, Microsoft.Insights/Telemetry/Write]
  - name: Key Vault Crypto Service Encryption User
    id: e147488a-f6f5-4113-8e2d-b22465e65bf6
    suggest_for: Microsoft.KeyVault
    permissions:
      - actions:
          - Microsoft.EventGrid/eventSubscriptions/write
          - Microsoft.EventGrid/eventSubscriptions/read
          - Microsoft.EventGrid/eventSubscriptions/delete
        data_actions:
          - Microsoft.KeyVault/vaults/keys/read
          - Microsoft.KeyVault/vaults/keys/wrap/action
          - Microsoft.KeyVault/vaults/keys/unwrap/action
  - name: Log Analytics Reader
    id: 73c42c96-874c-492b-b04d-ab87d138a893
    permissions:
      - actions:
          - "*/read"
          - Microsoft.OperationalInsights/workspaces/analytics/query/action
          - Microsoft.OperationalInsights/workspaces/search/action
          - Microsoft.Support/*
        not_actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/read]
        data_actions: [Microsoft.OperationalInsights/workspaces/jobs/export/action]
  - name: User Access Administrator
    id: 18d7d88d-d35e-4fb5-a5c3-7773c20a72d9
    suggest_for: Microsoft.Authorization
    permissions:
      - actions: ["*/read", Microsoft.Authorization/*, Microsoft.Support/*]
  - name: Storage Blob Data Contributor
    id: ba92f5b4-2d11-453d-a403-e96b0029c9fe
    suggest_for: Microsoft.Storage
    permissions:
      - actions:
          - Microsoft.Storage/storageAccounts/blobServices/containers/delete
          - Microsoft.Storage/storageAccounts/blobServices/containers/read
          - Microsoft.Storage/storageAccounts/blobServices/containers/write
          - Microsoft.Storage/storageAccounts/blobServices/generateUserDelegationKey/action
        data_actions:
          - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/delete
          - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/read
          - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write
          - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/move/action
          - Microsoft.Storage/storageAccounts/blobServices/containers/blobs/add/action
  - name: Key Vault Reader
    id: 21090545-7ca7-4776-b22c-e363652d74d2
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
          - Microsoft.KeyVault/checkNameAvailability/read
          - Microsoft.KeyVault/deletedVaults/read
          - Microsoft.KeyVault/locations/*/read
          - Microsoft.KeyVault/vaults/*/read
          - Microsoft.KeyVault/operations/read
        data_actions: [Microsoft.KeyVault/vaults/*/read, Microsoft.KeyVault/vaults/secrets/readMetadata/action]
  - name: Azure Kubernetes Service RBAC Cluster Admin
    id: b1ff04bb-8a4e-4dc4-8eb5-8693973ce19b
    suggest_for: Microsoft.ContainerService
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Resources/subscriptions/operationresults/read
          - Microsoft.Resources/subscriptions/read
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.ContainerService/managedClusters/listClusterUserCredential/action
        data_actions: [Microsoft.ContainerService/managedClusters/*]
  - name: Key Vault Crypto User
    id: 12338af0-0e69-4776-bea7-57ae8d297424
    suggest_for: Microsoft.KeyVault
    permissions:
      - data_actions:
          - Microsoft.KeyVault/vaults/keys/read
          - Microsoft.KeyVault/vaults/keys/update/action
          - Microsoft.KeyVault/vaults/keys/backup/action
          - Microsoft.KeyVault/vaults/keys/encrypt/action
          - Microsoft.KeyVault/vaults/keys/decrypt/action
          - Microsoft.KeyVault/vaults/keys/wrap/action
          - Microsoft.KeyVault/vaults/keys/unwrap/action
          - Microsoft.KeyVault/vaults/keys/sign/action
          - Microsoft.KeyVault/vaults/keys/verify/action
  - name: Managed Identity Operator
    id: f1a07417-d97a-45cb-824c-7a7467783830
    suggest_for: Microsoft.ManagedIdentity
    permissions:
      - actions:
          - Microsoft.ManagedIdentity/userAssignedIdentities/*/read
          - Microsoft.ManagedIdentity/userAssignedIdentities/*/assign/action
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Support/*
  - name: Tag Contributor
    id: 4a9ae827-6dc8-4573-8ac7-8239d42aa03f
    suggest_for: Microsoft.Resources
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Resources/subscriptions/resourceGroups/resources/read
          - Microsoft.Resources/subscriptions/resources/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Insights/alertRules/*
          - Microsoft.Support/*
          - Microsoft.Resources/tags/*
  - name: DNS Zone Contributor
    id: befefa01-2a29-4197-83a8-272ff33ce314
    suggest_for: Microsoft.Network
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Network/dnsZones/*
          - Microsoft.ResourceHealth/availabilityStatuses/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
  - name: Key Vault Secrets Officer
    id: b86a8fe4-44ce-4948-aee5-eccb2c155cd7
    suggest_for: Microsoft.KeyVault
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
          - Microsoft.KeyVault/checkNameAvailability/read
          - Microsoft.KeyVault/deletedVaults/read
          - Microsoft.KeyVault/locations/*/read
          - Microsoft.KeyVault/vaults/*/read
          - Microsoft.KeyVault/operations/read
        data_actions: [Microsoft.KeyVault/vaults/secrets/*]
  - name: Key Vault Crypto Officer
    id: 14b46e9e-c2b7-41b4-b07b-48a6ebf60603
    suggest_for: Microsoft.KeyVault
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
          - Microsoft.KeyVault/checkNameAvailability/read
          - Microsoft.KeyVault/deletedVaults/read
          - Microsoft.KeyVault/locations/*/read
          - Microsoft.KeyVault/vaults/*/read
          - Microsoft.KeyVault/operations/read
        data_actions:
          - Microsoft.KeyVault/vaults/keys/*
          - Microsoft.KeyVault/vaults/keyrotationpolicies/*
  - name: Key Vault Certificates Officer
    id: a4417e6f-fecd-4de8-b567-7b0420556985
    suggest_for: Microsoft.KeyVault
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
          - Microsoft.KeyVault/checkNameAvailability/read
          - Microsoft.KeyVault/deletedVaults/read
          - Microsoft.KeyVault/locations/*/read
          - Microsoft.KeyVault/vaults/*/read
          - Microsoft.KeyVault/operations/read
        data_actions:
          - Microsoft.KeyVault/vaults/certificatecas/*
          - Microsoft.KeyVault/vaults/certificates/*
          - Microsoft.KeyVault/vaults/certificatecontacts/write
  - name: Key Vault Administrator
    id: 00482a5a-887f-4fb3-b363-3b7fe8e74483
    suggest_for: Microsoft.KeyVault
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
          - Microsoft.KeyVault/checkNameAvailability/read
          - Microsoft.KeyVault/deletedVaults/read
          - Microsoft.KeyVault/locations/*/read
          - Microsoft.KeyVault/vaults/*/read
          - Microsoft.KeyVault/operations/read
        data_actions:
          - Microsoft.KeyVault/vaults/*
  - name: Managed Identity Contributor
    id: e40ec5ca-96e0-45a2-b4ff-59039f2c2b59
    suggest_for: Microsoft.ManagedIdentity
    permissions:
      - actions:
          - Microsoft.ManagedIdentity/userAssignedIdentities/read
          - Microsoft.ManagedIdentity/userAssignedIdentities/write
          - Microsoft.ManagedIdentity/userAssignedIdentities/delete
          - Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/read
          - Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/write
          - Microsoft.ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials/delete
          - Microsoft.ManagedIdentity/userAssignedIdentities/revokeTokens/action
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Support/*
  - name: Key Vault Contributor
    id: f25e0fa2-a7c8-4377-a976-54943a77a395
    suggest_for: Microsoft.KeyVault
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.KeyVault/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
        not_actions:
          - Microsoft.KeyVault/locations/deletedVaults/purge/action
          - Microsoft.KeyVault/hsmPools/*
          - Microsoft.KeyVault/managedHsms/*
  - name: Private DNS Zone Contributor
    id: b12aa53e-6015-4669-85d0-8515ebb3ae7f
    suggest_for: Microsoft.Network
    permissions:
      - actions:
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
          - Microsoft.Network/privateDnsZones/*
          - Microsoft.Network/privateDnsOperationResults/*
          - Microsoft.Network/privateDnsOperationStatuses/*
          - Microsoft.Network/virtualNetworks/read
          - Microsoft.Network/virtualNetworks/join/action
          - Microsoft.Authorization/*/read
  - name: Azure Container Instances Contributor Role
    id: 5d977122-f97e-4b4d-a52f-6b43003ddb4d
    suggest_for: Microsoft.ContainerInstance
    permissions:
      - actions:
          - Microsoft.ContainerInstance/containerGroups/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
  - name: Storage Blob Data Owner
    id: b7e6dc6d-f1e8-4753-8033-0f276bb0955b
    suggest_for: Microsoft.Storage
    permissions:
      - actions:
          - Microsoft.Storage/storageAccounts/blobServices/containers/*
          - Microsoft.Storage/storageAccounts/blobServices/generateUserDelegationKey/action
        data_actions: [Microsoft.Storage/storageAccounts/blobServices/containers/blobs/*]
  - name: Azure Kubernetes Service Contributor Role
    id: ed7f3fbd-7b88-4dd4-9017-9adb7ce333f8
    suggest_for: Microsoft.ContainerService
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.ContainerService/locations/*
          - Microsoft.ContainerService/managedClusters/*
          - Microsoft.ContainerService/managedclustersnapshots/*
          - Microsoft.ContainerService/snapshots/*
          - Microsoft.Insights/alertRules/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.ContainerService/deploymentSafeguards/*
  - name: Log Analytics Contributor
    id: 92aaf0da-9dab-42b6-94a3-d43ce8d16293
    suggest_for: Microsoft.OperationalInsights
    permissions:
      - actions:
          - "*/read"
          - Microsoft.ClassicCompute/virtualMachines/extensions/*
          - Microsoft.ClassicStorage/storageAccounts/listKeys/action
          - Microsoft.Compute/virtualMachines/extensions/*
          - Microsoft.HybridCompute/machines/extensions/write
          - Microsoft.Insights/alertRules/*
          - Microsoft.Insights/diagnosticSettings/*
          - Microsoft.OperationalInsights/*
          - Microsoft.OperationsManagement/*
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourcegroups/deployments/*
          - Microsoft.Storage/storageAccounts/listKeys/action
          - Microsoft.Support/*
        data_actions: [Microsoft.OperationalInsights/workspaces/jobs/export/action]
  - name: Storage Account Contributor
    id: 17d1049b-9a84-46fb-8f53-869881c3d3ab
    suggest_for: Microsoft.Storage
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Insights/diagnosticSettings/*
          - Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action
          - Microsoft.ResourceHealth/availabilityStatuses/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Storage/storageAccounts/*
          - Microsoft.Support/*
  - name: Network Contributor
    id: 4d97b98b-1d4f-4787-a291-c67834d212e7
    suggest_for: Microsoft.Network
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Insights/alertRules/*
          - Microsoft.Network/*
          - Microsoft.ResourceHealth/availabilityStatuses/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.Support/*
  - name: Virtual Machine Contributor
    id: 9980e02c-c2be-4d73-94e8-173b1dc7cf3c
    suggest_for: Microsoft.Compute
    permissions:
      - actions:
          - Microsoft.Authorization/*/read
          - Microsoft.Compute/availabilitySets/*
          - Microsoft.Compute/locations/*
          - Microsoft.Compute/virtualMachines/*
          - Microsoft.Compute/virtualMachineScaleSets/*
          - Microsoft.Compute/cloudServices/*
          - Microsoft.Compute/disks/write
          - Microsoft.Compute/disks/read
          - Microsoft.Compute/disks/delete
          - Microsoft.Compute/hostgroups/write
          - Microsoft.Compute/hostgroups/hosts/write
          - Microsoft.DevTestLab/schedules/*
          - Microsoft.Insights/alertRules/*
          - Microsoft.Network/applicationGateways/backendAddressPools/join/action
          - Microsoft.Network/loadBalancers/backendAddressPools/join/action
          - Microsoft.Network/loadBalancers/inboundNatPools/join/action
          - Microsoft.Network/loadBalancers/inboundNatRules/join/action
          - Microsoft.Network/loadBalancers/probes/join/action
          - Microsoft.Network/loadBalancers/read
          - Microsoft.Network/locations/*
          - Microsoft.Network/networkInterfaces/*
          - Microsoft.Network/networkSecurityGroups/join/action
          - Microsoft.Network/networkSecurityGroups/read
          - Microsoft.Network/publicIPAddresses/join/action
          - Microsoft.Network/publicIPAddresses/read
          - Microsoft.Network/virtualNetworks/read
          - Microsoft.Network/virtualNetworks/subnets/join/action
          - Microsoft.RecoveryServices/locations/*
          - Microsoft.RecoveryServices/Vaults/backupFabrics/backupProtectionIntent/write
          - Microsoft.RecoveryServices/Vaults/backupFabrics/protectionContainers/protectedItems/*/read
          - Microsoft.RecoveryServices/Vaults/backupFabrics/protectionContainers/protectedItems/read
          - Microsoft.RecoveryServices/Vaults/backupFabrics/protectionContainers/protectedItems/write
          - Microsoft.RecoveryServices/Vaults/backupPolicies/read
          - Microsoft.RecoveryServices/Vaults/backupPolicies/write
          - Microsoft.RecoveryServices/Vaults/read
          - Microsoft.RecoveryServices/Vaults/usages/read
          - Microsoft.RecoveryServices/Vaults/write
          - Microsoft.ResourceHealth/availabilityStatuses/read
          - Microsoft.Resources/deployments/*
          - Microsoft.Resources/subscriptions/resourceGroups/read
          - Microsoft.SerialConsole/serialPorts/connect/action
          - Microsoft.SqlVirtualMachine/*
          - Microsoft.Storage/storageAccounts/listKeys/action
          - Microsoft.Storage/storageAccounts/read
          - Microsoft.Support/*
  - name: Contributor
    id: b24988ac-6180-42a0-ab88-20f7382dd24c
    suggest_for: "*"
    permissions:
      - actions: ["*"]
        not_actions:
          - Microsoft.Authorization/*/Delete
          - Microsoft.Authorization/*/Write
          - Microsoft.Authorization/elevateAccess/Action
          - Microsoft.Blueprint/blueprintAssignments/write
          - Microsoft.Blueprint/blueprintAssignments/delete
          - Microsoft.Compute/galleries/share/action
          - Microsoft.Purview/consents/write
          - Microsoft.Purview/consents/delete
          - Microsoft.Resources/deploymentStacks/manageDenySetting/action
          - Microsoft.Subscription/cancel/action
          - Microsoft.Subscription/enable/action
  - name: Owner
    id: 8e3af657-a8ff-443c-a75c-2fe8c4bcb635
    suggest_for: "*"
    permissions:
      - actions: ["*"]

# Built-in roles with a condition on which roles they may assign.
conditioned:
  - d715fb95-a0f0-4f1c-8be6-5ad2d2767f67 # AVS Orchestrator Role
  - 49fc33c1-886f-4b21-a00e-1d9993234734 # AVS on Fleet VIS Role
  - 95dd08a6-00bd-4661-84bf-f6726f83a4d0 # Azure Container Storage Contributor
  - 95de85bd-744d-4664-9dde-11430bc34793 # Azure Container Storage Owner
  - 92b92042-07d9-4307-87f7-36a593fc5850 # Azure File Sync Administrator
  - 7b7c71ed-33fa-4ed2-a91a-e56d5da260b5 # Azure IoT Operations Onboarding
  - 1cfa4eac-9a23-481c-a793-bfb6958e836c # Azure Local Migrate Execute Expert
  - fd8ea4d5-6509-4db0-bada-356ab233b4fb # Azure Local Migrate Owner
  - 1cfa4eac-9a23-481c-a793-bfb6958e836b # Azure Migrate Execute Expert
  - fd8ea4d5-6509-4db0-bada-356ab233b4fa # Azure Migrate Owner
  - c914561b-1575-4601-af9c-a1356bf59818 # Azure Resilience Management Drills Administrator
  - 5a2ec2f1-2375-4950-9906-59ec1d979249 # Azure Resilience Management Drills Assets Administrator
  - e4c7f620-39b8-4688-bba2-70dd82ef367b # Azure Resilience Management Drills Target Resource Administrator
  - a2b7cc47-30ec-462f-a2f4-9ac6e1c266af # Azure Resilience Management Goals Administrator
  - 481d9636-d9f0-468b-b93d-6056318e6f36 # Azure Resilience Management Recovery Administrator
  - 5a382001-fe36-41ff-bba4-8bf06bd54da9 # Azure Sphere Owner
  - bda0d508-adf1-4af0-9c28-88919fc3ae06 # Azure Stack HCI Administrator
  - 8480c0f0-4509-4229-9339-7c10018cb8c4 # Defender CSPM Storage Scanner Operator
  - 0f641de8-0b88-4198-bdef-bd8b45ceba96 # Defender for Storage Scanner Operator
  - 4c6569b6-f23e-4295-9b90-bd4cc4ff3292 # DevCenter Owner
  - e47c6f54-e4a2-4754-9501-8e0985b135e1 # Foundry Account Owner
  - c883944f-8b7b-4483-af10-35834be79c4a # Foundry Owner
  - eadc314b-1a2d-4efa-be10-5d325db5065e # Foundry Project Manager
  - 8b54135c-b56d-4d72-a534-26097cfdc8d8 # Key Vault Data Access Administrator
  - 7a2b6e6c-472e-4b39-8878-a26eb63d75c6 # Microsoft Discovery Platform Administrator (Preview)
  - 77789c21-1643-48a2-8f27-47f858540b51 # Storage Actions Task Assignment Contributor
  - 66f75aeb-eabe-4b70-9f1e-c350c4c9ad04 # Virtual Machine Data Access Administrator (preview)

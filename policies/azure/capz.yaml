schema: iamready.workload/v1
name: capz
cloud: azure
about: Cluster API Provider Azure, making self-managed or AKS clusters
sources:
  managed: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/controllers/azuremanagedcontrolplane_reconciler.go
  kubeconfig: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/azure/services/managedclusters/spec.go
  scope: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/azure/scope/managedcontrolplane.go
source: managed
variables:
  aks-identity: { about: The resource id of the user-assigned identity of an AKS control plane or kubelet }
  fleet-resource-group: { about: The fleet manager's resource group }
  public-ip-prefix: { about: The resource id of the nodes' public IP prefix }
features:
  self-managed: { about: Clusters of plain virtual machines (AzureCluster), default: true }
  aks: { about: AKS clusters (AzureManagedControlPlane) }
  cloud-provider: { about: "Machines have no identity, so Kubernetes signs in as the controllers' service principal" }
  aks-identities: { about: An AKS control plane or kubelet has a user-assigned identity }
  aks-extensions: { about: AKS cluster extensions }
  fleet: { about: The AKS cluster is a member of a fleet }
  node-public-ip-prefix: { about: AKS nodes take their public addresses from a prefix of yours }
  resource-health: { about: The controllers report an AKS cluster's health (AKSResourceHealth) }
unseen: [quotas, Azure Policy]
identities:
  controllers:
    about: The AzureClusterIdentity that the controllers sign in as
    needs:
      - use: capz-cluster
        when: [self-managed]
      - use: cloud-provider-azure
        when: [cloud-provider]
      - use: aks
        when: [aks]
sets:
  aks:
    - reason: Keep the AKS cluster, its node pools and its resource group
      actions:
        - Microsoft.ContainerService/managedClusters/read
        - Microsoft.ContainerService/managedClusters/write
        - Microsoft.ContainerService/managedClusters/delete
        - Microsoft.ContainerService/managedClusters/agentPools/read
        - Microsoft.ContainerService/managedClusters/agentPools/write
        - Microsoft.ContainerService/managedClusters/agentPools/delete
        - Microsoft.Resources/subscriptions/resourceGroups/read
        - Microsoft.Resources/subscriptions/resourceGroups/write
        - Microsoft.Resources/subscriptions/resourceGroups/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    - reason: Fetch the AKS cluster's kubeconfig
      actions:
        - Microsoft.ContainerService/managedClusters/listClusterAdminCredential/action
        - Microsoft.ContainerService/managedClusters/listClusterUserCredential/action
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
      source: kubeconfig
      inferred: true
    - reason: List the nodes of each pool, in the resource group that AKS makes for them
      actions:
        - Microsoft.Compute/virtualMachineScaleSets/read
        - Microsoft.Compute/virtualMachineScaleSets/virtualMachines/read
      source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/azure/services/scalesets/client.go
    - reason: Find the network, and put the node pools in it
      actions:
        - Microsoft.Network/virtualNetworks/read
        - Microsoft.Network/virtualNetworks/subnets/read
        - Microsoft.Network/virtualNetworks/subnets/join/action
      scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
      inferred: true
    - reason: Create and delete the network
      unless: [existing-vnet]
      actions:
        - Microsoft.Network/virtualNetworks/write
        - Microsoft.Network/virtualNetworks/delete
        - Microsoft.Network/virtualNetworks/subnets/write
        - Microsoft.Network/virtualNetworks/subnets/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
    - reason: Give the AKS cluster its identities
      when: [aks-identities]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: ${aks-identity|/subscriptions/${subscription}${?/resourceGroups/${resource-group}}}
      phases: [create, update]
      source: kubeconfig
      inferred: true
    - reason: Keep the AKS cluster's extensions
      when: [aks-extensions]
      actions:
        - Microsoft.KubernetesConfiguration/extensions/read
        - Microsoft.KubernetesConfiguration/extensions/write
        - Microsoft.KubernetesConfiguration/extensions/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
      source: scope
    - reason: Keep the AKS cluster in its fleet
      when: [fleet]
      actions:
        - Microsoft.ContainerService/fleets/members/read
        - Microsoft.ContainerService/fleets/members/write
        - Microsoft.ContainerService/fleets/members/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${fleet-resource-group}}
      source: scope
    - reason: Keep the private endpoints
      when: [private-endpoints]
      unless: [self-managed]
      actions:
        - Microsoft.Network/privateEndpoints/read
        - Microsoft.Network/privateEndpoints/write
        - Microsoft.Network/privateEndpoints/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
    - reason: Give nodes addresses from your prefix
      when: [node-public-ip-prefix]
      actions: [Microsoft.Network/publicIPPrefixes/join/action]
      scope: ${public-ip-prefix|/subscriptions/${subscription}}
      phases: [create, update]
      source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/azure/services/agentpools/spec.go
      inferred: true
    - reason: Report the AKS cluster's health
      when: [resource-health]
      actions: [Microsoft.ResourceHealth/availabilityStatuses/read]
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
      source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/azure/services/resourcehealth/resourcehealth.go

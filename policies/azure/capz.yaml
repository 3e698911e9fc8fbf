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
  aks-network: { about: "The controllers look after an AKS cluster's network, as they do unless its kinds are the AzureASO ones", default: true }
  aks-maintenance: { about: The AKS cluster has maintenance windows }
  resource-health: { about: The controllers report an AKS cluster's health (AKSResourceHealth) }
# The fields are those of the provider's api and exp/api folders. A kind's rules also read its template.
documents:
  infrastructure.cluster.x-k8s.io/AzureCluster:
    features:
      peering: [{ if_field: [spec.networkSpec.vnet.peerings] }]
      private-endpoints: [{ if_field: [spec.networkSpec.subnets.privateEndpoints] }]
      private-cluster: [{ if_field: [spec.networkSpec.apiServerLB.type=Internal], unless_field: [spec.networkSpec.privateDNSZone=None] }]
      bastion: [{ if_field: [spec.bastionSpec.azureBastion] }]
    variables:
      subscription: { from: spec.subscriptionID }
      resource-group: { from: spec.resourceGroup, or: related.cluster }
      vnet-resource-group: { from: spec.networkSpec.vnet.resourceGroup }
      dns-resource-group: { from: spec.networkSpec.privateDNSZoneResourceGroup }
    context:
      "@Request[location]": { from: spec.location }
    assumed:
      # Only the tags of the network in Azure say whose it is.
      spec.networkSpec.vnet.resourceGroup: &new-network The controllers create the network that the cluster names, unless you pass --with existing-vnet

  infrastructure.cluster.x-k8s.io/AzureMachine:
    part_of: cluster
    features:
      system-assigned-identity: &system-assigned [{ if_field: [spec.identity=SystemAssigned] }]
      user-assigned-identity: &user-assigned [{ if_field: [spec.identity=UserAssigned] }]
      cloud-provider: [{ if_field: [related.usedAs=control-plane], unless_field: [spec.identity=SystemAssigned, spec.identity=UserAssigned] }]
      vm-extensions: [{ if_field: [spec.vmExtensions, spec.disableVMBootstrapExtension=false], unless_field: [spec.disableExtensionOperations=true] }]
      disk-encryption: [{ if_field: &encryption-sets [spec.osDisk.managedDisk.diskEncryptionSet.id, spec.dataDisks.managedDisk.diskEncryptionSet.id] }]
      custom-image: [{ if_field: [spec.image.id], unless_field: [spec.image.id=*/galleries/*, spec.image.id=/*galleries/*] }]
      gallery-image: [{ if_field: [spec.image.id=*/galleries/*, spec.image.computeGallery.resourceGroup, spec.image.sharedGallery] }]
      capacity-reservation: [{ if_field: [spec.capacityReservationGroupID] }]
    variables:
      vm-identity: &vm-identity { from: spec.userAssignedIdentities.providerID, match: "(?:azure://)?/*(.*)", as: "/${1}" }
      vm-role: &vm-role { from: spec.systemAssignedIdentityRole.definitionID, match: "(?:.*/)?(.*)", as: "${1}" }
      vm-role-scope: &vm-role-scope { from: spec.systemAssignedIdentityRole.scope }
      disk-encryption-set: { from: *encryption-sets }
      image: { from: spec.image.id, match: "/subscriptions/.*" }
      capacity-reservation-group: { from: spec.capacityReservationGroupID }
    unchecked:
      spec.virtualMachineScaleSetID: [{ if_field: [spec.virtualMachineScaleSetID] }]

  infrastructure.cluster.x-k8s.io/AzureMachinePool:
    part_of: cluster
    features:
      machine-pools: [{}]
      system-assigned-identity: *system-assigned
      user-assigned-identity: *user-assigned
      disk-encryption: [{ if_field: &pool-encryption-sets [spec.template.osDisk.managedDisk.diskEncryptionSet.id, spec.template.dataDisks.managedDisk.diskEncryptionSet.id] }]
      custom-image: [{ if_field: [spec.template.image.id], unless_field: [spec.template.image.id=*/galleries/*, spec.template.image.id=/*galleries/*] }]
      gallery-image: [{ if_field: [spec.template.image.id=*/galleries/*, spec.template.image.computeGallery.resourceGroup, spec.template.image.sharedGallery] }]
    variables:
      vm-identity: *vm-identity
      vm-role: *vm-role
      vm-role-scope: *vm-role-scope
      disk-encryption-set: { from: *pool-encryption-sets }
      image: { from: spec.template.image.id, match: "/subscriptions/.*" }

  infrastructure.cluster.x-k8s.io/AzureManagedControlPlane:
    features:
      self-managed: []
      aks: [{}]
      private-endpoints: [{ if_field: [spec.virtualNetwork.subnet.privateEndpoints] }]
      aks-identities: [{ if_field: &aks-identities [spec.identity.userAssignedIdentityResourceID, spec.kubeletUserAssignedIdentity] }]
      aks-extensions: [{ if_field: [spec.extensions] }]
      fleet: [{ if_field: [spec.fleetsMember] }]
    variables:
      subscription: { from: spec.subscriptionID }
      resource-group: { from: spec.resourceGroupName }
      vnet-resource-group: { from: spec.virtualNetwork.resourceGroup }
      aks-identity: { from: *aks-identities }
      fleet-resource-group: { from: spec.fleetsMember.managerResourceGroup }
    context:
      "@Request[location]": { from: spec.location }
    assumed:
      spec.virtualNetwork: *new-network

  infrastructure.cluster.x-k8s.io/AzureManagedMachinePool:
    part_of: cluster
    features:
      self-managed: []
      aks: [{}]
      node-public-ip-prefix: [{ if_field: [spec.nodePublicIPPrefixID] }]
    variables:
      public-ip-prefix: { from: spec.nodePublicIPPrefixID }

  infrastructure.cluster.x-k8s.io/AzureClusterIdentity:
    part_of: cluster
    principals:
      controllers: { from: spec.clientID, as: client/$0 }

  # These hold objects of the Azure Service Operator, which signs in as a Secret says.
  infrastructure.cluster.x-k8s.io/AzureASOManagedControlPlane:
    features:
      self-managed: []
      aks: [{}]
      aks-network: []
      aks-maintenance: [{ if_field: [spec.resources.kind=MaintenanceConfiguration] }]
      aks-identities: [{ if_field: [spec.resources.spec.identity.userAssignedIdentities, spec.resources.spec.identityProfile] }]
    variables:
      resource-group: { each: spec.resources, if_field: [kind=ManagedCluster], from: spec.owner.name }
    unchecked:
      spec.resources:
        - { each: spec.resources, unless_field: [kind=ManagedCluster, kind=MaintenanceConfiguration] }
        - { if_field: [spec.resources.spec.agentPoolProfiles.vnetSubnetReference, spec.resources.spec.diskEncryptionSetReference] }
  infrastructure.cluster.x-k8s.io/AzureASOManagedCluster:
    part_of: cluster
    features: &aso
      self-managed: []
      aks: [{}]
      aks-network: []
    unchecked:
      spec.resources: [{ each: spec.resources, unless_field: [kind=ResourceGroup] }]
  infrastructure.cluster.x-k8s.io/AzureASOManagedMachinePool:
    part_of: cluster
    features: *aso
    unchecked:
      spec.resources:
        - { each: spec.resources, unless_field: [kind=ManagedClustersAgentPool] }
        - { if_field: [spec.resources.spec.vnetSubnetReference, spec.resources.spec.podSubnetReference] }
unseen: [quotas]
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
    - reason: Keep the AKS cluster's maintenance windows
      when: [aks-maintenance]
      actions:
        - Microsoft.ContainerService/managedClusters/maintenanceConfigurations/read
        - Microsoft.ContainerService/managedClusters/maintenanceConfigurations/write
        - Microsoft.ContainerService/managedClusters/maintenanceConfigurations/delete
      scope: /subscriptions/${subscription}${?/resourceGroups/${resource-group}}
      source: https://github.com/kubernetes-sigs/cluster-api-provider-azure/blob/69ec3a40a818/templates/cluster-template-aks-aso-maintenance.yaml
      inferred: true
    - reason: Find the network, and put the node pools in it
      when: [aks-network]
      actions:
        - Microsoft.Network/virtualNetworks/read
        - Microsoft.Network/virtualNetworks/subnets/read
        - Microsoft.Network/virtualNetworks/subnets/join/action
      scope: /subscriptions/${subscription}${?/resourceGroups/${vnet-resource-group}}
      inferred: true
    - reason: Create and delete the network
      when: [aks-network]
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

schema: iamready.workload/v1
name: cert-manager-azure
cloud: azure
about: cert-manager, answering DNS-01 challenges in Azure DNS
source: https://github.com/cert-manager/cert-manager/blob/085136068a9c9752469a709b48a5866d8b3ca84b/pkg/issuer/acme/dns/azuredns/azuredns.go
variables:
  zone-subscription: { about: The subscription of the zone, default: "${subscription}" }
  zone-resource-group: { about: The resource group of the zone }
  zone-name: { about: "The zone's name, such as example.com" }
  zone:
    about: The zone's resource id
    default: /subscriptions/${zone-subscription}/resourceGroups/${zone-resource-group}/providers/Microsoft.Network/dnsZones/${zone-name}
features:
  find-zone: { about: The issuer gives no hostedZoneName, default: true }
documents:
  chart/cert-manager:
    # The chart serves any issuer, so only workload identity says that it is for Azure DNS.
    select: [{ if_field: [values.serviceAccount.annotations.azure.workload.identity/client-id, values.podLabels.azure.workload.identity/use] }]
    service_accounts: [{ at: values.serviceAccount, name: { from: release.fullname, otherwise: unknown } }]
  cert-manager.io/Issuer: &issuer
    # Each solver has a zone and an identity of its own.
    one_for_each: spec.acme.solvers
    select: [{ if_field: [spec.acme.solvers.dns01.azureDNS] }]
    features:
      find-zone: [{ each: &solver spec.acme.solvers.dns01.azureDNS, unless_field: [hostedZoneName] }]
    variables:
      zone-subscription: { each: *solver, from: subscriptionID }
      zone-resource-group: { each: *solver, from: resourceGroupName }
      zone-name: { each: *solver, from: hostedZoneName }
    principals:
      controller:
        - { each: *solver, from: clientID, as: client/$0 }
        - { each: *solver, if_field: [managedIdentity.resourceID], otherwise: unknown }
    service_accounts:
      - role: { each: *solver, from: managedIdentity.clientID, as: client/$0, unless_field: [clientID] }
    unchecked:
      zoneType: [{ each: *solver, if_field: [zoneType=*Private*] }]
  cert-manager.io/ClusterIssuer: *issuer
identities:
  controller:
    about: The identity of cert-manager's service account, or the one that the issuer names
    runs_on: pod
    needs:
      - reason: Find the domain's zone
        when: [find-zone]
        actions: [Microsoft.Network/dnsZones/read]
        scope: ${zone}
      - reason: Publish the answer to a challenge, and remove it afterwards
        actions: [Microsoft.Network/dnsZones/TXT/write, Microsoft.Network/dnsZones/TXT/delete]
        scope: ${zone}
      # Newer releases add to the record set that they find.
      - reason: Keep the answers to other challenges for the same name
        actions: [Microsoft.Network/dnsZones/TXT/read]
        scope: ${zone}
        inferred: true

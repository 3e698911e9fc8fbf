# What iamready knows of Azure Policy without reading it. Types are in lower case.

# No policy is held against types that start so. A resource group is the exception.
# https://github.com/Azure/azure-policy#known-issues
never_evaluated:
  [microsoft.resources/, microsoft.billing/, microsoft.capacity/reservationorders, microsoft.diagnostics/, microsoft.help/]

# A definition in the mode `indexed` is for types that have a location and tags. All three lists are inferred.
# Types that start so have neither, though they are no other resource's child.
unlocated:
  - microsoft.authorization/
  - microsoft.consumption/
  - microsoft.insights/datacollectionruleassociations
  - microsoft.insights/diagnosticsettings
  - microsoft.kubernetesconfiguration/
  - microsoft.marketplaceordering/
  - microsoft.resources/
# Children that have both.
located_children:
  - microsoft.cdn/profiles/afdendpoints
  - microsoft.cdn/profiles/endpoints
  - microsoft.compute/galleries/images
  - microsoft.compute/galleries/images/versions
  - microsoft.compute/virtualmachines/extensions
  - microsoft.containerregistry/registries/replications
  - microsoft.containerregistry/registries/webhooks
  - microsoft.network/dnsresolvers/inboundendpoints
  - microsoft.network/dnsresolvers/outboundendpoints
  - microsoft.network/privatednszones/virtualnetworklinks
  - microsoft.sql/servers/databases
  - microsoft.sql/servers/elasticpools
  - microsoft.web/sites/slots
# Their location is `global` unless they state one.
global:
  - microsoft.cdn/profiles
  - microsoft.cdn/profiles/afdendpoints
  - microsoft.insights/actiongroups
  - microsoft.insights/activitylogalerts
  - microsoft.insights/metricalerts
  - microsoft.network/dnszones
  - microsoft.network/privatednszones
  - microsoft.network/privatednszones/virtualnetworklinks
  - microsoft.network/trafficmanagerprofiles

# Types for which Azure makes a resource group, with the resource's tags and location.
# https://github.com/MicrosoftDocs/azure-aks-docs/blob/2e3a96ce849d/articles/aks/use-tags.md
# The usual name: https://github.com/MicrosoftDocs/azure-docs/issues/99846
own_groups:
  microsoft.containerservice/managedclusters:
    named_by: [node_resource_group, properties.nodeResourceGroup]
    usual_name: MC_{group}_{name}_{location}

# What the commonest built-in definitions refuse, by the GUID of each.
# https://github.com/Azure/azure-policy/tree/master/built-in-policies/policyDefinitions, in Tags and General
built_in:
  # A tag on resources.
  871b6d14-10aa-478d-b590-94f262ecfa99:
    rule: { mode: indexed, effect: deny, condition: { field: tags, notContainsKey: "[parameters('tagName')]" } }
  # A tag on resource groups.
  96670d01-0a4d-4649-9c89-2d3abc0a5025:
    rule:
      mode: all
      effect: deny
      condition:
        allOf:
          - { field: type, equals: microsoft.resources/subscriptions/resourcegroups }
          - { field: tags, notContainsKey: "[parameters('tagName')]" }
  # A tag's value on resources.
  1e30110a-5ceb-460c-a204-c1c3969c6d62:
    rule:
      mode: indexed
      effect: deny
      condition: { field: "[concat('tags.', parameters('tagName'))]", notEquals: "[parameters('tagValue')]" }
  # A tag's value on resource groups.
  8ce3da23-7156-49e4-b145-24f95f9dcb46:
    rule:
      mode: all
      effect: deny
      condition:
        allOf:
          - { field: type, equals: microsoft.resources/subscriptions/resourcegroups }
          - { field: "[concat('tags.', parameters('tagName'))]", notEquals: "[parameters('tagValue')]" }
  # Locations of resources.
  e56962a6-4747-49cd-b67b-bf8b01975c4c:
    rule:
      mode: indexed
      effect: "[parameters('effect')]"
      defaults: { effect: deny }
      condition:
        not:
          anyOf:
            - { field: location, in: "[parameters('listOfAllowedLocations')]" }
            - { field: location, equals: global }
            - { field: type, equals: microsoft.azureactivedirectory/b2cdirectories }
  # Locations of resource groups.
  e765b5de-1225-4ba3-bd56-1ac6695af988:
    rule:
      mode: all
      effect: "[parameters('effect')]"
      defaults: { effect: deny }
      condition:
        allOf:
          - { field: type, equals: microsoft.resources/subscriptions/resourcegroups }
          - { field: location, notIn: "[parameters('listOfAllowedLocations')]" }
  # Forbidden types.
  6c112d4e-5bc7-47ae-a041-ea2d9dccd749:
    rule:
      mode: all
      effect: "[parameters('effect')]"
      defaults: { effect: deny }
      condition: { field: type, in: "[parameters('listOfResourceTypesNotAllowed')]" }
  # The only types that are allowed.
  a08ec900-254a-4555-9bf5-e42af04b5c5c:
    rule:
      mode: indexed
      effect: "[parameters('effect')]"
      defaults: { effect: deny }
      condition: { field: type, notIn: "[parameters('listOfResourceTypesAllowed')]" }

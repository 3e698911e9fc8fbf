schema: iamready.needs/v1
name: azurerm-messaging
cloud: azure
about: What Terraform's Service Bus, Event Hubs, App Configuration and AI services resources need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
source: provider

sets:
  identities:
    - reason: Assign the managed identity
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [create]
      source: roles
      inferred: true
    - reason: Assign the managed identity again, if the update sends it
      if_field: [values.identity.identity_ids]
      actions: [Microsoft.ManagedIdentity/userAssignedIdentities/assign/action]
      scope: "${values.identity.identity_ids}"
      phases: [update]
      possible: true
      source: roles
      inferred: true

types:
  azurerm_servicebus_namespace:
    arm_type: Microsoft.ServiceBus/namespaces
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.ServiceBus/namespaces/${values.name}"]
    needs:
      - use: identities
      - reason: Read the network rules, as every read does
        actions: [Microsoft.ServiceBus/namespaces/networkRuleSets/read]
        inferred: true
      - reason: Fetch the namespace's keys; a refusal reads as none
        actions: [Microsoft.ServiceBus/namespaces/authorizationRules/listKeys/action]
        possible: true
        inferred: true
      - reason: Set the network rules
        if_field: [values.network_rule_set]
        actions: [Microsoft.ServiceBus/namespaces/networkRuleSets/write]
        phases: [create]
        inferred: true
      - reason: Change the network rules
        if_field: [changed.network_rule_set]
        actions: [Microsoft.ServiceBus/namespaces/networkRuleSets/write]
        phases: [update]
        inferred: true
      - reason: Admit the subnet through its service endpoint
        if_field: [values.network_rule_set.network_rules.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.network_rule_set.network_rules.subnet_id}"
        phases: [create]
        source: roles
        inferred: true

  azurerm_servicebus_queue:
    arm_type: Microsoft.ServiceBus/namespaces/queues
    resources: ["${values.namespace_id}/queues/${values.name}"]
    needs:
      - reason: Read the namespace's tier
        actions: [Microsoft.ServiceBus/namespaces/read]
        scope: "${values.namespace_id}"
        phases: [create, update]
      - reason: Read the namespace's tier, which decides the size of partitions
        if_field: [values.partitioning_enabled=true]
        actions: [Microsoft.ServiceBus/namespaces/read]
        scope: "${values.namespace_id}"
        phases: [run, delete]

  azurerm_servicebus_topic:
    arm_type: Microsoft.ServiceBus/namespaces/topics
    resources: ["${values.namespace_id}/topics/${values.name}"]
    needs:
      - reason: Read the namespace's tier
        actions: [Microsoft.ServiceBus/namespaces/read]
        scope: "${values.namespace_id}"
        phases: [create, update]
      - reason: Read the namespace's tier, which decides the size of partitions
        if_field: [values.partitioning_enabled=true]
        actions: [Microsoft.ServiceBus/namespaces/read]
        scope: "${values.namespace_id}"
        phases: [run, delete]

  azurerm_servicebus_subscription:
    arm_type: Microsoft.ServiceBus/namespaces/topics/subscriptions
    resources: ["${values.topic_id}/subscriptions/${values.name}"]

  azurerm_servicebus_namespace_authorization_rule:
    arm_type: Microsoft.ServiceBus/namespaces/authorizationRules
    resources: ["${values.namespace_id}/authorizationRules/${values.name}"]
    needs:
      - reason: Fetch the rule's keys, as every read does
        actions: [Microsoft.ServiceBus/namespaces/authorizationRules/listKeys/action]
        inferred: true
      - reason: Read the namespace's tier
        actions: [Microsoft.ServiceBus/namespaces/read]
        scope: "${values.namespace_id}"
        phases: [create, update, delete]
      - reason: Wait for a Premium namespace to replicate the rule
        unless_field: [linked.namespace_id.sku=Basic, linked.namespace_id.sku=Standard]
        actions: [Microsoft.ServiceBus/namespaces/disasterRecoveryConfigs/read]
        scope: "${values.namespace_id}"
        phases: [create, update, delete]
        possible: true

  azurerm_eventhub_namespace:
    arm_type: Microsoft.EventHub/namespaces
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.EventHub/namespaces/${values.name}"]
    needs:
      - use: identities
      - reason: Read the network rules, as every read does
        actions: [Microsoft.EventHub/namespaces/networkRuleSets/read]
        inferred: true
      - reason: Fetch the namespace's keys; a refusal reads as none
        actions: [Microsoft.EventHub/namespaces/authorizationRules/listKeys/action]
        possible: true
        inferred: true
      - reason: Set the network rules
        if_field: [values.network_rulesets]
        actions: [Microsoft.EventHub/namespaces/networkRuleSets/write]
        phases: [create]
        inferred: true
      - reason: Change the network rules
        if_field: [changed.network_rulesets]
        actions: [Microsoft.EventHub/namespaces/networkRuleSets/write]
        phases: [update]
        inferred: true
      - reason: Admit the subnet through its service endpoint
        if_field: [values.network_rulesets.virtual_network_rule.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.network_rulesets.virtual_network_rule.subnet_id}"
        phases: [create]
        source: roles
        inferred: true

  azurerm_eventhub:
    arm_type: Microsoft.EventHub/namespaces/eventhubs
    resources: ["${values.namespace_id|/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.EventHub/namespaces/${values.namespace_name}}/eventhubs/${values.name}"]

  azurerm_eventhub_consumer_group:
    arm_type: Microsoft.EventHub/namespaces/eventhubs/consumerGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.EventHub/namespaces/${values.namespace_name}/eventhubs/${values.eventhub_name}/consumerGroups/${values.name}"]

  azurerm_eventhub_authorization_rule:
    arm_type: Microsoft.EventHub/namespaces/eventhubs/authorizationRules
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.EventHub/namespaces/${values.namespace_name}/eventhubs/${values.eventhub_name}/authorizationRules/${values.name}"]
    needs:
      - reason: Fetch the rule's keys, as every read does
        actions: [Microsoft.EventHub/namespaces/eventhubs/authorizationRules/listKeys/action]
        inferred: true

  azurerm_eventhub_namespace_authorization_rule:
    arm_type: Microsoft.EventHub/namespaces/authorizationRules
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.EventHub/namespaces/${values.namespace_name}/authorizationRules/${values.name}"]
    needs:
      - reason: Fetch the rule's keys, as every read does
        actions: [Microsoft.EventHub/namespaces/authorizationRules/listKeys/action]
        inferred: true

  azurerm_cognitive_account:
    arm_type: Microsoft.CognitiveServices/accounts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.CognitiveServices/accounts/${values.name}"]
    needs:
      - use: identities
      - reason: Fetch the account's keys, as every read does
        unless_field: [values.local_auth_enabled=false]
        actions: [Microsoft.CognitiveServices/accounts/listKeys/action]
      - reason: Admit the subnet through its service endpoint
        if_field: [values.network_acls.virtual_network_rules.subnet_id]
        actions: [Microsoft.Network/virtualNetworks/subnets/joinViaServiceEndpoint/action]
        scope: "${values.network_acls.virtual_network_rules.subnet_id}"
        phases: [create]
        source: roles
        inferred: true
      - reason: Purge the deleted account, unless purge_soft_delete_on_destroy is off
        actions: [Microsoft.CognitiveServices/locations/resourceGroups/deletedAccounts/delete]
        scope: "/subscriptions/${subscription}"
        phases: [delete]
        possible: true

  azurerm_cognitive_deployment:
    arm_type: Microsoft.CognitiveServices/accounts/deployments
    resources: ["${values.cognitive_account_id}/deployments/${values.name}"]

  azurerm_app_configuration:
    arm_type: Microsoft.AppConfiguration/configurationStores
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.AppConfiguration/configurationStores/${values.name}"]
    needs:
      - use: identities
      - reason: Fetch the store's keys and list its replicas, as every read does
        actions:
          - Microsoft.AppConfiguration/configurationStores/listKeys/action
          - Microsoft.AppConfiguration/configurationStores/replicas/read
        inferred: true
      - reason: Look for a deleted store of this name, unless recover_soft_deleted is off
        actions: [Microsoft.AppConfiguration/locations/deletedConfigurationStores/read]
        scope: "/subscriptions/${subscription}"
        phases: [create]
        possible: true
      - reason: Replicate the store
        if_field: [values.replica]
        actions: [Microsoft.AppConfiguration/configurationStores/replicas/write]
        phases: [create]
        inferred: true
      - reason: Add or remove replicas
        if_field: [changed.replica]
        actions:
          - Microsoft.AppConfiguration/configurationStores/replicas/write
          - Microsoft.AppConfiguration/configurationStores/replicas/delete
        phases: [update]
        possible: true
        inferred: true
      - reason: Purge the deleted store, unless purge_soft_delete_on_destroy is off
        actions:
          - Microsoft.AppConfiguration/locations/deletedConfigurationStores/read
          - Microsoft.AppConfiguration/locations/deletedConfigurationStores/purge/action
          - Microsoft.AppConfiguration/checkNameAvailability/read
        scope: "/subscriptions/${subscription}"
        phases: [delete]
        possible: true
        inferred: true

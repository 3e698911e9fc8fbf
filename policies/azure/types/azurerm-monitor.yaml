schema: iamready.needs/v1
name: azurerm-monitor
cloud: azure
about: What Terraform's workspaces, data collection, alerts and dashboards need
sources:
  provider: https://github.com/hashicorp/terraform-provider-azurerm/tree/v4.74.0/internal/services
  roles: https://github.com/iann0036/iam-dataset/blob/2073fa52ac00/azure/built-in-roles-raw.json
  mpf: https://github.com/Azure/mpf/tree/852a52601e71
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
  azurerm_log_analytics_workspace:
    arm_type: Microsoft.OperationalInsights/workspaces
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.OperationalInsights/workspaces/${values.name}"]
    needs:
      - use: identities
      - reason: Fetch the workspace's keys; a refusal reads as none
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        possible: true
      - reason: Look for a deleted workspace of this name
        actions: [Microsoft.OperationalInsights/deletedWorkspaces/read]
        scope: "/subscriptions/${subscription}"
        phases: [create]
        possible: true
        inferred: true

  azurerm_log_analytics_solution:
    arm_type: Microsoft.OperationsManagement/solutions
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.OperationsManagement/solutions/${values.solution_name}(${values.workspace_name})"]
    needs:
      - reason: Add the solution to the workspace
        actions: [Microsoft.OperationalInsights/workspaces/write]
        scope: "${values.workspace_resource_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_log_analytics_workspace_table:
    resources: ["${values.workspace_id}/tables/${values.name}"]
    needs:
      - reason: Read the table
        actions: [Microsoft.OperationalInsights/workspaces/tables/read]
      - reason: Set the table's plan and retention
        actions: [Microsoft.OperationalInsights/workspaces/tables/write]
        phases: [create, update, delete]

  azurerm_log_analytics_saved_search:
    arm_type: Microsoft.OperationalInsights/workspaces/savedSearches
    resources: ["${values.log_analytics_workspace_id}/savedSearches/${values.name}"]

  azurerm_log_analytics_data_export_rule:
    arm_type: Microsoft.OperationalInsights/workspaces/dataExports
    resources: ["${values.workspace_resource_id}/dataExports/${values.name}"]

  azurerm_application_insights:
    arm_type: Microsoft.Insights/components
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/components/${values.name}"]
    needs:
      - reason: Read the daily cap, as every read does
        actions: [Microsoft.Insights/components/currentBillingFeatures/read]
      - reason: Set the daily cap
        actions: [Microsoft.Insights/components/currentBillingFeatures/write]
        phases: [create, update]
        inferred: true
      - reason: Name the workspace
        if_field: [values.workspace_id]
        actions: [Microsoft.OperationalInsights/workspaces/read]
        scope: "${values.workspace_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Turn off the generated alert rule, if disable_generated_rule is on
        actions:
          - Microsoft.AlertsManagement/smartDetectorAlertRules/read
          - Microsoft.AlertsManagement/smartDetectorAlertRules/write
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
        phases: [create]
        possible: true
      - reason: Delete the generated alert rule, if disable_generated_rule is on
        actions: [Microsoft.AlertsManagement/smartDetectorAlertRules/delete]
        scope: "/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}"
        phases: [delete]
        possible: true

  azurerm_monitor_diagnostic_setting:
    arm_type: Microsoft.Insights/diagnosticSettings
    resources: ["${values.target_resource_id}/providers/Microsoft.Insights/diagnosticSettings/${values.name}"]
    needs:
      - reason: Send data to the workspace
        if_field: [values.log_analytics_workspace_id]
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        scope: "${values.log_analytics_workspace_id}"
        phases: [create, update]
        source: mpf
        inferred: true
      - reason: Send data to the storage account
        if_field: [values.storage_account_id]
        actions: [Microsoft.Storage/storageAccounts/listKeys/action]
        scope: "${values.storage_account_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Send data to the event hub
        if_field: [values.eventhub_authorization_rule_id]
        actions: [Microsoft.EventHub/namespaces/authorizationRules/listKeys/action]
        scope: "${values.eventhub_authorization_rule_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_data_collection_rule:
    arm_type: Microsoft.Insights/dataCollectionRules
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/dataCollectionRules/${values.name}"]
    needs:
      - use: identities
      - reason: Send data to the workspace
        if_field: [values.destinations.log_analytics.workspace_resource_id]
        actions: [Microsoft.OperationalInsights/workspaces/sharedKeys/action]
        scope: "${values.destinations.log_analytics.workspace_resource_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Name the Azure Monitor workspace
        if_field: [values.destinations.monitor_account.monitor_account_id]
        actions: [Microsoft.Monitor/accounts/read]
        scope: "${values.destinations.monitor_account.monitor_account_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Name the data collection endpoint
        if_field: [values.data_collection_endpoint_id]
        actions: [Microsoft.Insights/dataCollectionEndpoints/read]
        scope: "${values.data_collection_endpoint_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_data_collection_endpoint:
    arm_type: Microsoft.Insights/dataCollectionEndpoints
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/dataCollectionEndpoints/${values.name}"]

  azurerm_monitor_data_collection_rule_association:
    arm_type: Microsoft.Insights/dataCollectionRuleAssociations
    resources: ["${values.target_resource_id}/providers/Microsoft.Insights/dataCollectionRuleAssociations/${values.name}"]
    needs:
      - reason: Name the data collection rule
        if_field: [values.data_collection_rule_id]
        actions: [Microsoft.Insights/dataCollectionRules/read]
        scope: "${values.data_collection_rule_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true
      - reason: Name the data collection endpoint
        if_field: [values.data_collection_endpoint_id]
        actions: [Microsoft.Insights/dataCollectionEndpoints/read]
        scope: "${values.data_collection_endpoint_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_workspace:
    arm_type: Microsoft.Monitor/accounts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Monitor/accounts/${values.name}"]

  azurerm_monitor_action_group:
    arm_type: Microsoft.Insights/actionGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/actionGroups/${values.name}"]

  azurerm_monitor_metric_alert:
    arm_type: Microsoft.Insights/metricAlerts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/metricAlerts/${values.name}"]
    needs:
      - reason: Notify the action group
        if_field: [values.action.action_group_id]
        actions: [Microsoft.Insights/actionGroups/read]
        scope: "${values.action.action_group_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_activity_log_alert:
    arm_type: Microsoft.Insights/activityLogAlerts
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/activityLogAlerts/${values.name}"]
    needs:
      - reason: Notify the action group
        if_field: [values.action.action_group_id]
        actions: [Microsoft.Insights/actionGroups/read]
        scope: "${values.action.action_group_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_scheduled_query_rules_alert_v2:
    arm_type: Microsoft.Insights/scheduledQueryRules
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/scheduledQueryRules/${values.name}"]
    needs:
      - use: identities
      - reason: Notify the action group
        if_field: [values.action.action_groups]
        actions: [Microsoft.Insights/actionGroups/read]
        scope: "${values.action.action_groups}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_alert_prometheus_rule_group:
    arm_type: Microsoft.AlertsManagement/prometheusRuleGroups
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.AlertsManagement/prometheusRuleGroups/${values.name}"]
    needs:
      - reason: Notify the action group
        if_field: [values.rule.action.action_group_id]
        actions: [Microsoft.Insights/actionGroups/read]
        scope: "${values.rule.action.action_group_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_monitor_private_link_scope:
    arm_type: Microsoft.Insights/privateLinkScopes
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/privateLinkScopes/${values.name}"]

  azurerm_monitor_private_link_scoped_service:
    arm_type: Microsoft.Insights/privateLinkScopes/scopedResources
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Insights/privateLinkScopes/${values.scope_name}/scopedResources/${values.name}"]
    needs:
      - reason: Name the workspace
        if_field: [values.linked_resource_id=*/workspaces/*]
        actions: [Microsoft.OperationalInsights/workspaces/read]
        scope: "${values.linked_resource_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

  azurerm_dashboard_grafana:
    arm_type: Microsoft.Dashboard/grafana
    resources: ["/subscriptions/${subscription}/resourceGroups/${values.resource_group_name}/providers/Microsoft.Dashboard/grafana/${values.name}"]
    needs:
      - use: identities
      - reason: Name the Azure Monitor workspace
        if_field: [values.azure_monitor_workspace_integrations.resource_id]
        actions: [Microsoft.Monitor/accounts/read]
        scope: "${values.azure_monitor_workspace_integrations.resource_id}"
        phases: [create, update]
        possible: true
        source: roles
        inferred: true

schema: iamready.workload/v1
name: ack-quicksight
cloud: aws
about: The ACK controller for QuickSight
sources:
  controller: https://github.com/aws-controllers-k8s/quicksight-controller/tree/7726b11f30e86188f00388c707c4cce9dba60a4d/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  api: https://github.com/boto/botocore
  secrets: https://docs.aws.amazon.com/quicksight/latest/user/secrets-manager-integration-api.html
source: controller
documents:
  chart/quicksight-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-quicksight-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - the data sources that a data set's tables name, which are checked as any data source
  - the rights to put an object in the folders that it names
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=quicksight-chart

sets:
  sources:
    - reason: Read the template that it is made from
      if_field: [spec.sourceEntity.sourceTemplate.arn]
      actions: [quicksight:DescribeTemplate]
      resources: ["arn:${partition}:quicksight:${region}:${account}:template/${spec.sourceEntity.sourceTemplate.arn}"]
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Use the data sets that it shows
      if_field: [spec.sourceEntity.sourceTemplate.dataSetReferences]
      actions: [quicksight:PassDataSet]
      resources:
        - "arn:${partition}:quicksight:${region}:${account}:dataset/${spec.sourceEntity.sourceTemplate.dataSetReferences.dataSetARN}"
      phases: [create, update]
      source: handlers
      inferred: true
    - reason: Read your theme
      if_field: [spec.themeARN]
      unless_field: ["spec.themeARN=*:aws:theme/*"]
      actions: [quicksight:DescribeTheme]
      resources: ["arn:${partition}:quicksight:${region}:${account}:theme/${spec.themeARN}"]
      phases: [create, update]
      source: handlers
      inferred: true

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      quicksight.services.k8s.aws/DataSource:
        requests: [{ actions: [quicksight:CreateDataSource], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the data source on every reconcile
            actions: [quicksight:DescribeDataSource, quicksight:ListTagsForResource]
            resources: &datasource ["arn:${partition}:quicksight:${region}:${account}:datasource/${spec.id}"]
          - reason: Create the data source
            actions: [quicksight:CreateDataSource]
            phases: [create]
          - reason: Tag the new data source; the controller always adds tags of its own
            actions: [quicksight:TagResource]
            resources: *datasource
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the data source's tags up to date
            actions: [quicksight:TagResource, quicksight:UntagResource]
            resources: *datasource
            phases: [update]
          - reason: Change the data source
            actions: [quicksight:UpdateDataSource]
            resources: *datasource
            phases: [update]
          - reason: Delete the data source
            actions: [quicksight:DeleteDataSource]
            resources: *datasource
            phases: [delete]
          - reason: Give QuickSight the role that queries Athena
            if_field: [spec.parameters.athenaParameters.roleARN, spec.parameters.athenaParameters.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.parameters.athenaParameters.roleARN}"]
            phases: [create, update]
            source: api
            inferred: true
          - reason: Give QuickSight the role that signs in to Redshift
            if_field:
              - spec.parameters.redshiftParameters.iamParameters.roleARN
              - spec.parameters.redshiftParameters.iamParameters.roleRef
            actions: [iam:PassRole]
            resources:
              - "arn:${partition}:iam::${account}:role/${spec.parameters.redshiftParameters.iamParameters.roleARN}"
            phases: [create, update]
            source: api
          - reason: Give QuickSight the role that reads S3
            if_field: [spec.parameters.s3Parameters.roleARN, spec.parameters.s3Parameters.roleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.parameters.s3Parameters.roleARN}"]
            phases: [create, update]
            source: api
            inferred: true
          - reason: Give QuickSight the role that reads the knowledge base
            if_field:
              - spec.parameters.s3KnowledgeBaseParameters.roleARN
              - spec.parameters.s3KnowledgeBaseParameters.roleRef
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.parameters.s3KnowledgeBaseParameters.roleARN}"]
            phases: [create, update]
            source: api
            inferred: true
          - reason: Let QuickSight read the database's credentials
            if_field: [spec.credentials.secretARN, spec.credentials.secretRef]
            actions: [secretsmanager:GetSecretValue]
            resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:${spec.credentials.secretARN}"]
            phases: [create, update]
            source: secrets

      quicksight.services.k8s.aws/DataSet:
        requests: [{ actions: [quicksight:CreateDataSet], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the data set on every reconcile
            actions: [quicksight:DescribeDataSet, quicksight:ListTagsForResource]
            resources: &dataset ["arn:${partition}:quicksight:${region}:${account}:dataset/${spec.id}"]
          # AWS's table gives CreateDataSet the data source as its resource.
          - reason: Create the data set
            actions: [quicksight:CreateDataSet]
            resources: &any-datasource ["arn:${partition}:quicksight:${region}:${account}:datasource/*"]
            phases: [create]
          - reason: Tag the new data set; the controller always adds tags of its own
            actions: [quicksight:TagResource]
            resources: *dataset
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the data set's tags up to date
            actions: [quicksight:TagResource, quicksight:UntagResource]
            resources: *dataset
            phases: [update]
          - reason: Change the data set
            actions: [quicksight:UpdateDataSet]
            resources: *dataset
            phases: [update]
          - reason: Delete the data set
            actions: [quicksight:DeleteDataSet]
            resources: *dataset
            phases: [delete]
          - reason: Use the data sources of its tables
            actions: [quicksight:PassDataSource]
            resources: *any-datasource
            phases: [create, update]
            source: handlers
            inferred: true

      quicksight.services.k8s.aws/Analysis:
        requests: [{ actions: [quicksight:CreateAnalysis], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the analysis on every reconcile
            actions: [quicksight:DescribeAnalysis, quicksight:ListTagsForResource]
            resources: &analysis ["arn:${partition}:quicksight:${region}:${account}:analysis/${spec.id}"]
          - reason: Create the analysis
            actions: [quicksight:CreateAnalysis]
            resources: *analysis
            phases: [create]
          - reason: Tag the new analysis; the controller always adds tags of its own
            actions: [quicksight:TagResource]
            resources: *analysis
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the analysis's tags up to date
            actions: [quicksight:TagResource, quicksight:UntagResource]
            resources: *analysis
            phases: [update]
          - reason: Change the analysis
            actions: [quicksight:UpdateAnalysis]
            resources: *analysis
            phases: [update]
          - reason: Delete the analysis
            actions: [quicksight:DeleteAnalysis]
            resources: *analysis
            phases: [delete]
          - use: sources

      quicksight.services.k8s.aws/Dashboard:
        requests: [{ actions: [quicksight:CreateDashboard], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the dashboard on every reconcile
            actions: [quicksight:DescribeDashboard, quicksight:ListTagsForResource]
            resources: &dashboard ["arn:${partition}:quicksight:${region}:${account}:dashboard/${spec.id}"]
          - reason: Create the dashboard
            actions: [quicksight:CreateDashboard]
            resources: *dashboard
            phases: [create]
          - reason: Tag the new dashboard; the controller always adds tags of its own
            actions: [quicksight:TagResource]
            resources: *dashboard
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the dashboard's tags up to date
            actions: [quicksight:TagResource, quicksight:UntagResource]
            resources: *dashboard
            phases: [update]
          - reason: Change the dashboard
            actions: [quicksight:UpdateDashboard]
            resources: *dashboard
            phases: [update]
          - reason: Delete the dashboard
            actions: [quicksight:DeleteDashboard]
            resources: *dashboard
            phases: [delete]
          - reason: Publish the changed dashboard
            actions: [quicksight:UpdateDashboardPublishedVersion]
            resources: *dashboard
            phases: [update]
          # The controller ignores a failure to read the permissions, but then never notices that they changed.
          - reason: Change who may use the dashboard
            if_field: [spec.permissions, spec.linkSharingConfiguration]
            actions: [quicksight:DescribeDashboardPermissions, quicksight:UpdateDashboardPermissions]
            resources: *dashboard
            phases: [update]
          - reason: Change the analyses that the dashboard is linked to
            if_field: [spec.linkEntities, spec.linkEntityRefs]
            actions: [quicksight:UpdateDashboardLinks]
            resources: *dashboard
            phases: [update]
          - use: sources

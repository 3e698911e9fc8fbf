# The controller sends tags when it creates an object, and never reads or changes them.
schema: iamready.workload/v1
name: ack-sagemaker
cloud: aws
about: The ACK controller for SageMaker
sources:
  controller: https://github.com/aws-controllers-k8s/sagemaker-controller/tree/dc4970704d3bbd86772bbb22d39b42ee12c22876/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  api: https://github.com/boto/botocore
  permissions: https://github.com/awsdocs/amazon-sagemaker-developer-guide/blob/2d43c3e5ba05f0e75fe5fe71ca367519c333d419/doc_source/api-permissions-reference.md
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used SageMaker domains yet and lacks the service-linked role
documents:
  chart/sagemaker-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-sagemaker-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for SageMaker domains exists (--with first-use checks the right to create it)
  - whether an execution role may reach its data, images, keys and network
  - kms:CreateGrant on a job's volume key, which the controller needs only if the job's role lacks it
  - the images and S3 objects of a model package, which SageMaker may check with the controller's rights
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=sagemaker-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      sagemaker.services.k8s.aws/Model:
        requests: [{ actions: [sagemaker:CreateModel], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the model on every reconcile
            actions: [sagemaker:DescribeModel]
            resources: &model ["arn:${partition}:sagemaker:${region}:${account}:model/${spec.modelName}"]
          - reason: Create the model
            actions: [sagemaker:CreateModel]
            resources: *model
            phases: [create]
          - reason: Tag the new model; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *model
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the model
            actions: [sagemaker:DeleteModel]
            resources: *model
            phases: [delete]
          - reason: Give SageMaker the model's role
            if_field: [spec.executionRoleARN]
            actions: [iam:PassRole]
            resources: &execution-role ["arn:${partition}:iam::${account}:role/${spec.executionRoleARN}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: api

      sagemaker.services.k8s.aws/EndpointConfig:
        requests: [{ actions: [sagemaker:CreateEndpointConfig], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint configuration on every reconcile
            actions: [sagemaker:DescribeEndpointConfig]
            resources: &endpoint-config
              - "arn:${partition}:sagemaker:${region}:${account}:endpoint-config/${spec.endpointConfigName}"
          - reason: Create the endpoint configuration
            actions: [sagemaker:CreateEndpointConfig]
            resources: *endpoint-config
            phases: [create]
          - reason: Tag the new endpoint configuration; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *endpoint-config
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the endpoint configuration
            actions: [sagemaker:DeleteEndpointConfig]
            resources: *endpoint-config
            phases: [delete]
          - reason: Give SageMaker the endpoint configuration's role
            if_field: [spec.executionRoleARN]
            actions: [iam:PassRole]
            resources: *execution-role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: api
          # The grant is made when an Endpoint uses this configuration, but only this manifest names the key.
          - reason: Encrypt the volumes of its endpoints with your key
            if_field: [spec.kmsKeyID]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: &key ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyID}"]
            phases: [create]
            source: permissions
            inferred: true
          - reason: Encrypt the volumes of its endpoints with your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: &aliased-key ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: permissions
            inferred: true

      sagemaker.services.k8s.aws/Endpoint:
        requests: [{ actions: [sagemaker:CreateEndpoint], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [sagemaker:DescribeEndpoint]
            resources: &endpoint ["arn:${partition}:sagemaker:${region}:${account}:endpoint/${spec.endpointName}"]
          - reason: Create the endpoint
            actions: [sagemaker:CreateEndpoint]
            resources: &endpoint-and-config
              - "arn:${partition}:sagemaker:${region}:${account}:endpoint/${spec.endpointName}"
              - "arn:${partition}:sagemaker:${region}:${account}:endpoint-config/${spec.endpointConfigName}"
            phases: [create]
          - reason: Tag the new endpoint; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *endpoint
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the endpoint
            actions: [sagemaker:UpdateEndpoint]
            resources: *endpoint-and-config
            phases: [update]
          - reason: Delete the endpoint
            actions: [sagemaker:DeleteEndpoint]
            resources: *endpoint
            phases: [delete]

      sagemaker.services.k8s.aws/InferenceComponent:
        requests: [{ actions: [sagemaker:CreateInferenceComponent], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the inference component on every reconcile
            actions: [sagemaker:DescribeInferenceComponent]
            resources: &inference-component
              - "arn:${partition}:sagemaker:${region}:${account}:inference-component/${spec.inferenceComponentName}"
          - reason: Create the inference component
            actions: [sagemaker:CreateInferenceComponent]
            resources:
              - "arn:${partition}:sagemaker:${region}:${account}:inference-component/${spec.inferenceComponentName}"
              - "arn:${partition}:sagemaker:${region}:${account}:endpoint/${spec.endpointName}"
            phases: [create]
          - reason: Tag the new inference component; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *inference-component
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the inference component
            actions: [sagemaker:UpdateInferenceComponent]
            resources: *inference-component
            phases: [update]
          - reason: Delete the inference component
            actions: [sagemaker:DeleteInferenceComponent]
            resources: *inference-component
            phases: [delete]

      sagemaker.services.k8s.aws/TrainingJob:
        requests: [{ actions: [sagemaker:CreateTrainingJob], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the training job on every reconcile
            actions: [sagemaker:DescribeTrainingJob]
            resources: &training-job
              - "arn:${partition}:sagemaker:${region}:${account}:training-job/${spec.trainingJobName}"
          - reason: Create the training job
            actions: [sagemaker:CreateTrainingJob]
            resources: *training-job
            phases: [create]
          - reason: Tag the new training job; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *training-job
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop the training job if it is deleted while it runs
            actions: [sagemaker:StopTrainingJob]
            resources: *training-job
            phases: [delete]
          - reason: Give SageMaker the training job's role
            actions: [iam:PassRole]
            resources: &role ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions
          - reason: Change the job's profiler or warm pool
            if_field:
              - spec.profilerConfig
              - spec.profilerRuleConfigurations
              - spec.resourceConfig.keepAlivePeriodInSeconds
            actions: [sagemaker:UpdateTrainingJob]
            resources: *training-job
            phases: [update]

      sagemaker.services.k8s.aws/HyperParameterTuningJob:
        requests: [{ actions: [sagemaker:CreateHyperParameterTuningJob], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the tuning job on every reconcile
            actions: [sagemaker:DescribeHyperParameterTuningJob]
            resources: &hyper-parameter-tuning-job
              - "arn:${partition}:sagemaker:${region}:${account}:hyper-parameter-tuning-job/${spec.hyperParameterTuningJobName}"
          - reason: Create the tuning job
            actions: [sagemaker:CreateHyperParameterTuningJob]
            resources: *hyper-parameter-tuning-job
            phases: [create]
          - reason: Tag the new tuning job; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *hyper-parameter-tuning-job
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop the tuning job if it is deleted while it runs
            actions: [sagemaker:StopHyperParameterTuningJob]
            resources: *hyper-parameter-tuning-job
            phases: [delete]
          - reason: Give SageMaker the role of the training jobs
            unless_field: [spec.trainingJobDefinitions]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.trainingJobDefinition.roleARN}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions
          - reason: Give SageMaker the role of each kind of training job
            if_field: [spec.trainingJobDefinitions]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.trainingJobDefinitions.roleARN}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions

      sagemaker.services.k8s.aws/ProcessingJob:
        requests: [{ actions: [sagemaker:CreateProcessingJob], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the processing job on every reconcile
            actions: [sagemaker:DescribeProcessingJob]
            resources: &processing-job
              - "arn:${partition}:sagemaker:${region}:${account}:processing-job/${spec.processingJobName}"
          - reason: Create the processing job
            actions: [sagemaker:CreateProcessingJob]
            resources: *processing-job
            phases: [create]
          - reason: Tag the new processing job; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *processing-job
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop the processing job if it is deleted while it runs
            actions: [sagemaker:StopProcessingJob]
            resources: *processing-job
            phases: [delete]
          - reason: Give SageMaker the processing job's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions

      sagemaker.services.k8s.aws/TransformJob:
        requests: [{ actions: [sagemaker:CreateTransformJob], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the transform job on every reconcile
            actions: [sagemaker:DescribeTransformJob]
            resources: &transform-job
              - "arn:${partition}:sagemaker:${region}:${account}:transform-job/${spec.transformJobName}"
          - reason: Create the transform job
            actions: [sagemaker:CreateTransformJob]
            resources: *transform-job
            phases: [create]
          - reason: Tag the new transform job; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *transform-job
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop the transform job if it is deleted while it runs
            actions: [sagemaker:StopTransformJob]
            resources: *transform-job
            phases: [delete]

      sagemaker.services.k8s.aws/LabelingJob:
        requests: [{ actions: [sagemaker:CreateLabelingJob], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the labeling job on every reconcile
            actions: [sagemaker:DescribeLabelingJob]
            resources: &labeling-job
              - "arn:${partition}:sagemaker:${region}:${account}:labeling-job/${spec.labelingJobName}"
          - reason: Create the labeling job
            actions: [sagemaker:CreateLabelingJob]
            resources: *labeling-job
            phases: [create]
          - reason: Tag the new labeling job; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *labeling-job
            phases: [create]
            source: handlers
            inferred: true
          - reason: Stop the labeling job if it is deleted while it runs
            actions: [sagemaker:StopLabelingJob]
            resources: *labeling-job
            phases: [delete]
          - reason: Give SageMaker the labeling job's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions

      sagemaker.services.k8s.aws/DataQualityJobDefinition:
        requests: [{ actions: [sagemaker:CreateDataQualityJobDefinition], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the data quality job definition on every reconcile
            actions: [sagemaker:DescribeDataQualityJobDefinition]
            resources: &data-quality-job-definition
              - "arn:${partition}:sagemaker:${region}:${account}:data-quality-job-definition/${spec.jobDefinitionName}"
          - reason: Create the data quality job definition
            actions: [sagemaker:CreateDataQualityJobDefinition]
            resources: *data-quality-job-definition
            phases: [create]
          - reason: Tag the new data quality job definition; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *data-quality-job-definition
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the data quality job definition
            actions: [sagemaker:DeleteDataQualityJobDefinition]
            resources: *data-quality-job-definition
            phases: [delete]
          - reason: Give SageMaker the monitoring job's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      sagemaker.services.k8s.aws/ModelBiasJobDefinition:
        requests: [{ actions: [sagemaker:CreateModelBiasJobDefinition], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the model bias job definition on every reconcile
            actions: [sagemaker:DescribeModelBiasJobDefinition]
            resources: &model-bias-job-definition
              - "arn:${partition}:sagemaker:${region}:${account}:model-bias-job-definition/${spec.jobDefinitionName}"
          - reason: Create the model bias job definition
            actions: [sagemaker:CreateModelBiasJobDefinition]
            resources: *model-bias-job-definition
            phases: [create]
          - reason: Tag the new model bias job definition; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *model-bias-job-definition
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the model bias job definition
            actions: [sagemaker:DeleteModelBiasJobDefinition]
            resources: *model-bias-job-definition
            phases: [delete]
          - reason: Give SageMaker the monitoring job's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      sagemaker.services.k8s.aws/ModelExplainabilityJobDefinition:
        requests: [{ actions: [sagemaker:CreateModelExplainabilityJobDefinition], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the explainability job definition on every reconcile
            actions: [sagemaker:DescribeModelExplainabilityJobDefinition]
            resources: &model-explainability-job-definition
              - "arn:${partition}:sagemaker:${region}:${account}:model-explainability-job-definition/${spec.jobDefinitionName}"
          - reason: Create the explainability job definition
            actions: [sagemaker:CreateModelExplainabilityJobDefinition]
            resources: *model-explainability-job-definition
            phases: [create]
          - reason: Tag the new explainability job definition; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *model-explainability-job-definition
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the explainability job definition
            actions: [sagemaker:DeleteModelExplainabilityJobDefinition]
            resources: *model-explainability-job-definition
            phases: [delete]
          - reason: Give SageMaker the monitoring job's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      sagemaker.services.k8s.aws/ModelQualityJobDefinition:
        requests: [{ actions: [sagemaker:CreateModelQualityJobDefinition], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the model quality job definition on every reconcile
            actions: [sagemaker:DescribeModelQualityJobDefinition]
            resources: &model-quality-job-definition
              - "arn:${partition}:sagemaker:${region}:${account}:model-quality-job-definition/${spec.jobDefinitionName}"
          - reason: Create the model quality job definition
            actions: [sagemaker:CreateModelQualityJobDefinition]
            resources: *model-quality-job-definition
            phases: [create]
          - reason: Tag the new model quality job definition; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *model-quality-job-definition
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the model quality job definition
            actions: [sagemaker:DeleteModelQualityJobDefinition]
            resources: *model-quality-job-definition
            phases: [delete]
          - reason: Give SageMaker the monitoring job's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      sagemaker.services.k8s.aws/MonitoringSchedule:
        requests: [{ actions: [sagemaker:CreateMonitoringSchedule], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the monitoring schedule on every reconcile
            actions: [sagemaker:DescribeMonitoringSchedule]
            resources: &monitoring-schedule
              - "arn:${partition}:sagemaker:${region}:${account}:monitoring-schedule/${spec.monitoringScheduleName}"
          - reason: Create the monitoring schedule
            actions: [sagemaker:CreateMonitoringSchedule]
            resources: *monitoring-schedule
            phases: [create]
          - reason: Tag the new monitoring schedule; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *monitoring-schedule
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the monitoring schedule
            actions: [sagemaker:UpdateMonitoringSchedule]
            resources: *monitoring-schedule
            phases: [update]
          - reason: Delete the monitoring schedule
            actions: [sagemaker:DeleteMonitoringSchedule]
            resources: *monitoring-schedule
            phases: [delete]
          - reason: Give SageMaker the monitoring job's role
            if_field: [spec.monitoringScheduleConfig.monitoringJobDefinition.roleARN]
            actions: [iam:PassRole]
            resources:
              - "arn:${partition}:iam::${account}:role/${spec.monitoringScheduleConfig.monitoringJobDefinition.roleARN}"
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true

      sagemaker.services.k8s.aws/FeatureGroup:
        requests: [{ actions: [sagemaker:CreateFeatureGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the feature group on every reconcile
            actions: [sagemaker:DescribeFeatureGroup]
            resources: &feature-group
              - "arn:${partition}:sagemaker:${region}:${account}:feature-group/${spec.featureGroupName}"
          - reason: Create the feature group
            actions: [sagemaker:CreateFeatureGroup]
            resources: *feature-group
            phases: [create]
          - reason: Tag the new feature group; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *feature-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the feature group
            actions: [sagemaker:DeleteFeatureGroup]
            resources: *feature-group
            phases: [delete]
          - reason: Give SageMaker the feature group's role
            if_field: [spec.roleARN]
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the online store with your key
            if_field: [spec.onlineStoreConfig.securityConfig.kmsKeyID]
            unless_field: ["spec.onlineStoreConfig.securityConfig.kmsKeyID=*alias/*"]
            actions:
              - kms:CreateGrant
              - kms:Decrypt
              - kms:DescribeKey
              - kms:Encrypt
              - kms:GenerateDataKey
              - kms:ListAliases
              - kms:ListGrants
              - kms:ReEncryptFrom
              - kms:ReEncryptTo
              - kms:RetireGrant
              - kms:RevokeGrant
            resources:
              - "arn:${partition}:kms:${region}:${account}:key/${spec.onlineStoreConfig.securityConfig.kmsKeyID}"
            phases: [create]
            source: api
          - reason: Encrypt the online store with your key, named by an alias
            if_field: ["spec.onlineStoreConfig.securityConfig.kmsKeyID=*alias/*"]
            unless_field: ["spec.onlineStoreConfig.securityConfig.kmsKeyID=*alias/aws/*"]
            actions:
              - kms:CreateGrant
              - kms:Decrypt
              - kms:DescribeKey
              - kms:Encrypt
              - kms:GenerateDataKey
              - kms:ListAliases
              - kms:ListGrants
              - kms:ReEncryptFrom
              - kms:ReEncryptTo
              - kms:RetireGrant
              - kms:RevokeGrant
            resources: *aliased-key
            phases: [create]
            source: api

      sagemaker.services.k8s.aws/ModelPackageGroup:
        requests: [{ actions: [sagemaker:CreateModelPackageGroup], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the model package group on every reconcile
            actions: [sagemaker:DescribeModelPackageGroup]
            resources: &model-package-group
              - "arn:${partition}:sagemaker:${region}:${account}:model-package-group/${spec.modelPackageGroupName}"
          - reason: Create the model package group
            actions: [sagemaker:CreateModelPackageGroup]
            resources: *model-package-group
            phases: [create]
          - reason: Tag the new model package group; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *model-package-group
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the model package group
            actions: [sagemaker:DeleteModelPackageGroup]
            resources: *model-package-group
            phases: [delete]

      sagemaker.services.k8s.aws/ModelPackage:
        requests: [{ actions: [sagemaker:CreateModelPackage], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the model package on every reconcile
            actions: [sagemaker:DescribeModelPackage]
            resources: &model-package
              - "arn:${partition}:sagemaker:${region}:${account}:model-package/${spec.modelPackageName|${spec.modelPackageGroupName}/*}"
          - reason: Create the model package
            actions: [sagemaker:CreateModelPackage]
            resources: *model-package
            phases: [create]
          - reason: Tag the new model package
            if_field: [spec.tags]
            actions: [sagemaker:AddTags]
            resources: *model-package
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the model package
            actions: [sagemaker:UpdateModelPackage]
            resources: *model-package
            phases: [update]
          - reason: Delete the model package
            actions: [sagemaker:DeleteModelPackage]
            resources: *model-package
            phases: [delete]
          - reason: Give SageMaker the role that validates the package
            if_field: [spec.validationSpecification.validationRole]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.validationSpecification.validationRole}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true

      sagemaker.services.k8s.aws/NotebookInstance:
        requests: [{ actions: [sagemaker:CreateNotebookInstance], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the notebook instance on every reconcile
            actions: [sagemaker:DescribeNotebookInstance]
            resources: &notebook-instance
              - "arn:${partition}:sagemaker:${region}:${account}:notebook-instance/${spec.notebookInstanceName}"
          - reason: Create the notebook instance
            actions: [sagemaker:CreateNotebookInstance]
            resources: *notebook-instance
            phases: [create]
          - reason: Tag the new notebook instance; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *notebook-instance
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the notebook instance
            actions: [sagemaker:UpdateNotebookInstance]
            resources: *notebook-instance
            phases: [update]
          - reason: Delete the notebook instance
            actions: [sagemaker:DeleteNotebookInstance]
            resources: *notebook-instance
            phases: [delete]
          - reason: Give SageMaker the notebook instance's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create, update]
            source: permissions
          - reason: Stop the notebook instance before changing or deleting it
            actions: [sagemaker:StopNotebookInstance]
            resources: *notebook-instance
            phases: [update, delete]
          - reason: Start the notebook instance again after a change
            actions: [sagemaker:StartNotebookInstance]
            resources: *notebook-instance
            phases: [update]
          - reason: Connect the notebook instance to your VPC
            if_field: [spec.subnetID]
            actions: [ec2:CreateNetworkInterface, ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.securityGroupIDs}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.subnetID}"
            phases: [create, update]
            source: permissions
          - reason: Find its network interface when it starts again
            if_field: [spec.subnetID]
            actions: [ec2:DescribeNetworkInterfaces]
            phases: [update]
            source: permissions
          - reason: Delete its network interface
            if_field: [spec.subnetID]
            actions: [ec2:DeleteNetworkInterface]
            resources: ["arn:${partition}:ec2:${region}:${account}:network-interface/*"]
            phases: [delete]
            source: permissions
          - reason: Encrypt its volume with your key
            if_field: [spec.kmsKeyID]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: *key
            phases: [create, update]
            source: permissions
          - reason: Encrypt its volume with your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: *aliased-key
            phases: [create, update]
            source: permissions
          - reason: Let SageMaker check your key as it deletes the volume
            if_field: [spec.kmsKeyID]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:DescribeKey]
            resources: *key
            phases: [delete]
            source: permissions
          - reason: Let SageMaker check your key, named by an alias, as it deletes the volume
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:DescribeKey]
            resources: *aliased-key
            phases: [delete]
            source: permissions

      sagemaker.services.k8s.aws/NotebookInstanceLifecycleConfig:
        requests: [{ actions: [sagemaker:CreateNotebookInstanceLifecycleConfig], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the lifecycle configuration on every reconcile
            actions: [sagemaker:DescribeNotebookInstanceLifecycleConfig]
            resources: &notebook-instance-lifecycle-config
              - "arn:${partition}:sagemaker:${region}:${account}:notebook-instance-lifecycle-config/${spec.notebookInstanceLifecycleConfigName}"
          - reason: Create the lifecycle configuration
            actions: [sagemaker:CreateNotebookInstanceLifecycleConfig]
            resources: *notebook-instance-lifecycle-config
            phases: [create]
          - reason: Tag the new lifecycle configuration
            if_field: [spec.tags]
            actions: [sagemaker:AddTags]
            resources: *notebook-instance-lifecycle-config
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the lifecycle configuration
            actions: [sagemaker:UpdateNotebookInstanceLifecycleConfig]
            resources: *notebook-instance-lifecycle-config
            phases: [update]
          - reason: Delete the lifecycle configuration
            actions: [sagemaker:DeleteNotebookInstanceLifecycleConfig]
            resources: *notebook-instance-lifecycle-config
            phases: [delete]

      sagemaker.services.k8s.aws/Pipeline:
        requests: [{ actions: [sagemaker:CreatePipeline], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the pipeline on every reconcile
            actions: [sagemaker:DescribePipeline]
            resources: &pipeline ["arn:${partition}:sagemaker:${region}:${account}:pipeline/${spec.pipelineName}"]
          - reason: Create the pipeline
            actions: [sagemaker:CreatePipeline]
            resources: *pipeline
            phases: [create]
          - reason: Tag the new pipeline; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *pipeline
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the pipeline
            actions: [sagemaker:UpdatePipeline]
            resources: *pipeline
            phases: [update]
          - reason: Delete the pipeline
            actions: [sagemaker:DeletePipeline]
            resources: *pipeline
            phases: [delete]
          - reason: Give SageMaker the pipeline's role
            actions: [iam:PassRole]
            resources: *role
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create, update]
            source: permissions

      sagemaker.services.k8s.aws/PipelineExecution:
        fields_unseen: true
        needs:
          - reason: Read the pipeline run on every reconcile
            actions: [sagemaker:DescribePipelineExecution]
            resources: &pipeline-execution
              - "arn:${partition}:sagemaker:${region}:${account}:pipeline/${spec.pipelineName}/execution/*"
          - reason: Start the pipeline
            actions: [sagemaker:StartPipelineExecution]
            resources: *pipeline
            phases: [create]
          - reason: Change the pipeline run
            actions: [sagemaker:UpdatePipelineExecution]
            resources: *pipeline-execution
            phases: [update]
          - reason: Stop the pipeline run if it is deleted while it runs
            actions: [sagemaker:StopPipelineExecution]
            resources: *pipeline-execution
            phases: [delete]

      sagemaker.services.k8s.aws/Domain:
        requests: [{ actions: [sagemaker:CreateDomain], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the domain on every reconcile
            actions: [sagemaker:DescribeDomain]
            resources: &domain ["arn:${partition}:sagemaker:${region}:${account}:domain/*"]
          - reason: Create the domain
            actions: [sagemaker:CreateDomain]
            resources: *domain
            phases: [create]
          - reason: Tag the new domain; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *domain
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the domain
            actions: [sagemaker:UpdateDomain]
            resources: *domain
            phases: [update]
          - reason: Delete the domain
            actions: [sagemaker:DeleteDomain]
            resources: *domain
            phases: [delete]
          - reason: Give SageMaker the users' default role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.defaultUserSettings.executionRole}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create, update]
            source: permissions
          - reason: Give SageMaker the spaces' default role
            if_field: [spec.defaultSpaceSettings.executionRole]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.defaultSpaceSettings.executionRole}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create, update]
            source: permissions
            inferred: true
          - reason: Give SageMaker RStudio's role
            if_field: [spec.domainSettings.rStudioServerProDomainSettings.domainExecutionRoleARN]
            actions: [iam:PassRole]
            resources:
              - "arn:${partition}:iam::${account}:role/${spec.domainSettings.rStudioServerProDomainSettings.domainExecutionRoleARN}"
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions
            inferred: true
          - reason: Start the domain's RStudio server
            if_field: [spec.domainSettings.rStudioServerProDomainSettings]
            actions: [sagemaker:CreateApp]
            resources: ["arn:${partition}:sagemaker:${region}:${account}:app/*/*/*/*"]
            phases: [create]
            source: permissions
          - reason: Encrypt the domain's storage with your key
            if_field: [spec.kmsKeyID]
            unless_field: ["spec.kmsKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: *key
            phases: [create]
            source: permissions
          - reason: Encrypt the domain's storage with your key, named by an alias
            if_field: ["spec.kmsKeyID=*alias/*"]
            unless_field: ["spec.kmsKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: *aliased-key
            phases: [create]
            source: permissions
          - reason: Encrypt the home folders with your key
            if_field: [spec.homeEFSFileSystemKMSKeyID]
            unless_field: ["spec.homeEFSFileSystemKMSKeyID=*alias/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.homeEFSFileSystemKMSKeyID}"]
            phases: [create]
            source: permissions
            inferred: true
          - reason: Encrypt the home folders with your key, named by an alias
            if_field: ["spec.homeEFSFileSystemKMSKeyID=*alias/*"]
            unless_field: ["spec.homeEFSFileSystemKMSKeyID=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKeyWithoutPlaintext]
            resources: *aliased-key
            phases: [create]
            source: permissions
            inferred: true
          - reason: Create the encrypted file system for the home folders
            if_field: [spec.kmsKeyID, spec.homeEFSFileSystemKMSKeyID]
            actions: [elasticfilesystem:CreateFileSystem]
            phases: [create]
            source: permissions
          - reason: Create the service-linked role, the first time this account has a domain
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/sagemaker.amazonaws.com/AWSServiceRoleForAmazonSageMakerNotebooks"
            context: { iam:AWSServiceName: sagemaker.amazonaws.com }
            phases: [create]
            source: permissions
            inferred: true

      sagemaker.services.k8s.aws/UserProfile:
        requests: [{ actions: [sagemaker:CreateUserProfile], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the user profile on every reconcile
            actions: [sagemaker:DescribeUserProfile]
            resources: &user-profile
              - "arn:${partition}:sagemaker:${region}:${account}:user-profile/${spec.domainID}/${spec.userProfileName}"
          - reason: Create the user profile
            actions: [sagemaker:CreateUserProfile]
            resources: *user-profile
            phases: [create]
          - reason: Tag the new user profile; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *user-profile
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the user profile
            actions: [sagemaker:UpdateUserProfile]
            resources: *user-profile
            phases: [update]
          - reason: Delete the user profile
            actions: [sagemaker:DeleteUserProfile]
            resources: *user-profile
            phases: [delete]
          - reason: Give SageMaker the user's role
            if_field: [spec.userSettings.executionRole]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.userSettings.executionRole}"]
            context: { iam:PassedToService: sagemaker.amazonaws.com }
            phases: [create, update]
            source: permissions

      sagemaker.services.k8s.aws/Space:
        requests: [{ actions: [sagemaker:CreateSpace], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the space on every reconcile
            actions: [sagemaker:DescribeSpace]
            resources: &space
              - "arn:${partition}:sagemaker:${region}:${account}:space/${spec.domainID}/${spec.spaceName}"
          - reason: Create the space
            actions: [sagemaker:CreateSpace]
            resources: *space
            phases: [create]
          - reason: Tag the new space; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *space
            context: { sagemaker:TaggingAction: CreateSpace }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the space
            actions: [sagemaker:UpdateSpace]
            resources: *space
            phases: [update]
          - reason: Delete the space
            actions: [sagemaker:DeleteSpace]
            resources: *space
            phases: [delete]

      sagemaker.services.k8s.aws/App:
        requests: [{ actions: [sagemaker:CreateApp], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the app on every reconcile
            actions: [sagemaker:DescribeApp]
            resources: &app
              - "arn:${partition}:sagemaker:${region}:${account}:app/${spec.domainID}/${spec.userProfileName|${spec.spaceName}}/*/${spec.appName}"
          - reason: Create the app
            actions: [sagemaker:CreateApp]
            resources: *app
            phases: [create]
          - reason: Tag the new app; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *app
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the app
            actions: [sagemaker:DeleteApp]
            resources: *app
            phases: [delete]

      sagemaker.services.k8s.aws/Project:
        requests: [{ actions: [sagemaker:CreateProject], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the project on every reconcile
            actions: [sagemaker:DescribeProject]
            resources: &project ["arn:${partition}:sagemaker:${region}:${account}:project/${spec.projectName}"]
          - reason: Create the project
            actions: [sagemaker:CreateProject]
            resources: *project
            phases: [create]
          - reason: Tag the new project; the controller always adds tags of its own
            actions: [sagemaker:AddTags]
            resources: *project
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the project
            actions: [sagemaker:UpdateProject]
            resources: *project
            phases: [update]
          - reason: Delete the project
            actions: [sagemaker:DeleteProject]
            resources: *project
            phases: [delete]
          - reason: Provision the project's Service Catalog product
            if_field: [spec.serviceCatalogProvisioningDetails]
            actions: [servicecatalog:ProvisionProduct]
            resources:
              - "arn:${partition}:catalog:${region}:${account}:product/${spec.serviceCatalogProvisioningDetails.productID}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Remove the project's Service Catalog product
            if_field: [spec.serviceCatalogProvisioningDetails]
            actions: [servicecatalog:TerminateProvisionedProduct]
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Create the project's stacks
            if_field: [spec.templateProviders.cfnTemplateProvider]
            actions: [cloudformation:CreateStack, cloudformation:DescribeStacks]
            resources: &stack ["arn:${partition}:cloudformation:${region}:${account}:stack/*/*"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Give CloudFormation the role of the project's stacks
            if_field: [spec.templateProviders.cfnTemplateProvider.roleARN]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.templateProviders.cfnTemplateProvider.roleARN}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Delete the project's stacks
            if_field: [spec.templateProviders.cfnTemplateProvider]
            actions: [cloudformation:DeleteStack, cloudformation:DescribeStacks]
            resources: *stack
            phases: [delete]
            source: handlers
            inferred: true

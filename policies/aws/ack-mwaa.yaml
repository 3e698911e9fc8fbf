schema: iamready.workload/v1
name: ack-mwaa
cloud: aws
about: The ACK controller for Managed Workflows for Apache Airflow
sources:
  controller: https://github.com/aws-controllers-k8s/mwaa-controller/tree/d1084c343c05333762ad1b1a8840992a515e1e38/pkg
  handlers: https://github.com/aws-cloudformation/cfn-lint
  guide: https://github.com/awsdocs/amazon-mwaa-user-guide/tree/5db49349a501a9b417b2da587ea7a02dd9d40ffb/doc_source
source: controller
variables:
  aliased-key:
    about: The id of the KMS key behind an alias that a manifest names
features:
  first-use:
    about: The account has not used MWAA yet and lacks the service-linked role
documents:
  chart/mwaa-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-mwaa-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - whether the service-linked role for MWAA exists (--with first-use checks the right to create it)
  - whether an environment's role may read its bucket and that bucket's public access settings
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=mwaa-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      mwaa.services.k8s.aws/Environment:
        requests: [{ actions: [airflow:CreateEnvironment], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the environment on every reconcile
            actions: [airflow:GetEnvironment]
            resources: &environment ["arn:${partition}:airflow:${region}:${account}:environment/${spec.name}"]
          - reason: Create the environment
            actions: [airflow:CreateEnvironment]
            resources: *environment
            phases: [create]
          - reason: Tag the new environment; the controller always adds tags of its own
            actions: [airflow:TagResource]
            resources: *environment
            phases: [create]
            source: handlers
            inferred: true
          - reason: Give MWAA the environment's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.executionRoleARN}"]
            context: { iam:PassedToService: airflow.amazonaws.com }
            phases: [create, update]
            source: guide
            inferred: true
          - reason: Let MWAA check the network
            actions: [ec2:DescribeRouteTables, ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcs]
            phases: [create, update]
            source: guide
            possible: true
            inferred: true
          - reason: Let MWAA check that you may use the subnets
            actions: [ec2:CreateNetworkInterface]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:network-interface/*"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.networkConfiguration.subnetIDs}"
            phases: [create]
            source: guide
            possible: true
            inferred: true
          - reason: Let MWAA check that you may create VPC endpoints
            unless_field: [spec.endpointManagement=CUSTOMER]
            actions: [ec2:CreateVpcEndpoint]
            resources:
              - "arn:${partition}:ec2:${region}:${account}:security-group/${spec.networkConfiguration.securityGroupIDs}"
              - "arn:${partition}:ec2:${region}:${account}:subnet/${spec.networkConfiguration.subnetIDs}"
              - "arn:${partition}:ec2:${region}:${account}:vpc/*"
              - "arn:${partition}:ec2:${region}:${account}:vpc-endpoint/*"
            phases: [create]
            source: guide
            possible: true
            inferred: true
          - reason: Let MWAA check the bucket's encryption
            actions: [s3:GetEncryptionConfiguration]
            resources: ["arn:${partition}:s3:::${spec.sourceBucketARN}"]
            phases: [create, update]
            source: guide
            possible: true
            inferred: true
          - reason: Encrypt the environment with your key
            if_field: [spec.kmsKey, spec.kmsKeyRef]
            unless_field: ["spec.kmsKey=*alias/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKey}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Encrypt the environment with your key, named by an alias
            if_field: ["spec.kmsKey=*alias/*"]
            unless_field: ["spec.kmsKey=*alias/aws/*"]
            actions: [kms:CreateGrant, kms:DescribeKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${aliased-key}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses MWAA
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/airflow.amazonaws.com/AWSServiceRoleForAmazonMWAA"
            context: { iam:AWSServiceName: airflow.amazonaws.com }
            phases: [create]
            source: guide
            inferred: true
          - reason: Keep the environment's tags up to date
            actions: [airflow:TagResource, airflow:UntagResource]
            resources: *environment
            phases: [update]
          - reason: Change the environment
            actions: [airflow:UpdateEnvironment]
            resources: *environment
            phases: [update]
          - reason: Delete the environment
            actions: [airflow:DeleteEnvironment]
            resources: *environment
            phases: [delete]

schema: iamready.workload/v1
name: ack-bedrockagent
cloud: aws
about: The ACK controller for Bedrock Agents
sources:
  controller: https://github.com/aws-controllers-k8s/bedrockagent-controller/tree/d6ff60423d7c31b663d7312a1fa39b815c7dcdd0/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
source: controller
documents:
  chart/bedrockagent-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-bedrockagent-controller } }]
    variables: { region: { from: values.aws.region } }
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=bedrockagent-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      bedrockagent.services.k8s.aws/Agent:
        requests: [{ actions: [bedrock:CreateAgent], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the agent on every reconcile
            actions: [bedrock:GetAgent, bedrock:ListTagsForResource]
            resources: &agent ["arn:${partition}:bedrock:${region}:${account}:agent/*"]
          - reason: Create the agent
            actions: [bedrock:CreateAgent]
            phases: [create]
          - reason: Tag the new agent; the controller always adds tags of its own
            actions: [bedrock:TagResource]
            resources: *agent
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the agent's tags up to date
            actions: [bedrock:TagResource, bedrock:UntagResource]
            resources: *agent
            phases: [update]
          - reason: Change the agent
            actions: [bedrock:UpdateAgent]
            resources: *agent
            phases: [update]
          - reason: Delete the agent
            actions: [bedrock:DeleteAgent]
            resources: *agent
            phases: [delete]
          - reason: Prepare the agent for use
            actions: [bedrock:PrepareAgent]
            resources: *agent
            phases: [create, update]
          - reason: Give Bedrock the agent's role
            if_field: [spec.agentResourceRoleARN, spec.agentResourceRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.agentResourceRoleARN}"]
            context: { iam:PassedToService: bedrock.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the agent with your key
            if_field: [spec.customerEncryptionKeyARN]
            actions: [kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.customerEncryptionKeyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Read the encrypted agent on every reconcile
            if_field: [spec.customerEncryptionKeyARN]
            actions: [kms:Decrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.customerEncryptionKeyARN}"]
            source: handlers
            inferred: true

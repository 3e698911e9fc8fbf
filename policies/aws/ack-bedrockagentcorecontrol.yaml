schema: iamready.workload/v1
name: ack-bedrockagentcorecontrol
cloud: aws
about: The ACK controller for Bedrock AgentCore
sources:
  controller: https://github.com/aws-controllers-k8s/bedrockagentcorecontrol-controller/tree/e78433077d1d8ad8a97cc6bbc784c6cb6b192015/pkg
  handlers: https://pypi.org/project/cfn-lint/1.64.0/
  managed-policy: https://pypi.org/project/moto/5.2.7/
source: controller
variables:
  schema-bucket:
    about: The bucket that holds a gateway target's schema
features:
  first-use:
    about: The account has not used AgentCore yet and lacks the service-linked role
documents:
  chart/bedrockagentcorecontrol-chart:
    service_accounts: [{ at: values.serviceAccount, name: { value: ack-bedrockagentcorecontrol-controller } }]
    variables: { region: { from: values.aws.region } }
unseen:
  - bedrock-agentcore:CreateTokenVault, which a credential provider may need and AWS's table of actions lacks
  - whether the service-linked roles exist (--with first-use checks the right to create them)
after_fix:
  about: Restart the controller, which otherwise waits out its backoff before it tries again
  command: kubectl -n ack-system rollout restart deployment -l app.kubernetes.io/name=bedrockagentcorecontrol-chart

identities:
  controller:
    about: The role that the controller's pod runs as
    runs_on: eks-pod
    needs:
      - use: ack-runtime
    kinds:
      # The controller never reads the tags of this kind, so it never changes them.
      bedrockagentcorecontrol.services.k8s.aws/AgentRuntime:
        requests: [{ actions: [bedrock-agentcore:CreateAgentRuntime], tags: { from: spec.tags, also: &default-tags [services.k8s.aws/*, app.kubernetes.io/managed-by*, kro.run/*] } }]
        fields_unseen: true
        needs:
          - reason: Read the runtime on every reconcile
            actions: [bedrock-agentcore:GetAgentRuntime]
            resources: &agent-runtime ["arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"]
          - reason: Create and tag the runtime; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateAgentRuntime, bedrock-agentcore:TagResource]
            resources: *agent-runtime
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the runtime
            actions: [bedrock-agentcore:UpdateAgentRuntime]
            resources: *agent-runtime
            phases: [update]
          - reason: Delete the runtime
            actions: [bedrock-agentcore:DeleteAgentRuntime]
            resources: *agent-runtime
            phases: [delete]
          - reason: Give AgentCore the runtime's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AgentCore create the runtime's default endpoint
            actions: [bedrock-agentcore:CreateAgentRuntimeEndpoint]
            resources: *agent-runtime
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore move the runtime's default endpoint to the new version
            actions: [bedrock-agentcore:UpdateAgentRuntimeEndpoint]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*/runtime-endpoint/DEFAULT"
            phases: [update]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the runtime's default endpoint
            actions: [bedrock-agentcore:DeleteAgentRuntimeEndpoint]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*/runtime-endpoint/DEFAULT"
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Let AgentCore create the runtime's workload identity
            actions: [bedrock-agentcore:CreateWorkloadIdentity, bedrock-agentcore:TagResource]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the runtime's workload identity
            actions: [bedrock-agentcore:DeleteWorkloadIdentity]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/*"
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Let AgentCore read the agent's code
            if_field: [spec.agentRuntimeArtifact.codeConfiguration.code.s3.bucket]
            unless_field: [spec.agentRuntimeArtifact.codeConfiguration.code.s3.versionID]
            actions: [s3:GetObject]
            resources:
              - "arn:${partition}:s3:::${spec.agentRuntimeArtifact.codeConfiguration.code.s3.bucket}/${spec.agentRuntimeArtifact.codeConfiguration.code.s3.prefix}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AgentCore read that version of the agent's code
            if_field: [spec.agentRuntimeArtifact.codeConfiguration.code.s3.versionID]
            actions: [s3:GetObjectVersion]
            resources:
              - "arn:${partition}:s3:::${spec.agentRuntimeArtifact.codeConfiguration.code.s3.bucket}/${spec.agentRuntimeArtifact.codeConfiguration.code.s3.prefix}"
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses AgentCore runtimes
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/runtime-identity.bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreRuntimeIdentity"
            context: { iam:AWSServiceName: runtime-identity.bedrock-agentcore.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true
          - reason: Create the service-linked role, the first time this account uses AgentCore in a VPC
            when: [first-use]
            if_field: [spec.networkConfiguration.networkMode=VPC]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/network.bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreNetwork"
            context: { iam:AWSServiceName: network.bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: managed-policy
            inferred: true

      # The controller never reads the tags of this kind, so it never changes them.
      bedrockagentcorecontrol.services.k8s.aws/AgentRuntimeEndpoint:
        requests: [{ actions: [bedrock-agentcore:CreateAgentRuntimeEndpoint], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [bedrock-agentcore:GetAgentRuntimeEndpoint]
            resources: &agent-runtime-endpoint
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/${spec.agentRuntimeID}"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/${spec.agentRuntimeID}/runtime-endpoint/${spec.name}"
          - reason: Create the endpoint
            actions: [bedrock-agentcore:CreateAgentRuntimeEndpoint]
            resources: ["arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/${spec.agentRuntimeID}"]
            phases: [create]
          - reason: Tag the new endpoint; the controller always adds tags of its own
            actions: [bedrock-agentcore:TagResource]
            resources: *agent-runtime-endpoint
            phases: [create]
            source: handlers
            inferred: true
          - reason: Change the endpoint
            actions: [bedrock-agentcore:UpdateAgentRuntimeEndpoint]
            resources: *agent-runtime-endpoint
            phases: [update]
          - reason: Delete the endpoint
            actions: [bedrock-agentcore:DeleteAgentRuntimeEndpoint]
            resources: *agent-runtime-endpoint
            phases: [delete]

      bedrockagentcorecontrol.services.k8s.aws/APIKeyCredentialProvider:
        requests: [{ actions: [bedrock-agentcore:CreateApiKeyCredentialProvider], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the provider on every reconcile
            actions: [bedrock-agentcore:GetApiKeyCredentialProvider, bedrock-agentcore:ListTagsForResource]
            resources: &api-key-credential-provider
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:token-vault/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:token-vault/default/apikeycredentialprovider/${spec.name}"
          - reason: Create the provider
            actions: [bedrock-agentcore:CreateApiKeyCredentialProvider]
            resources: *api-key-credential-provider
            phases: [create]
          - reason: Tag the new provider; the controller always adds tags of its own
            actions: [bedrock-agentcore:TagResource]
            resources: *api-key-credential-provider
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the provider's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *api-key-credential-provider
            phases: [update]
          - reason: Change the provider
            actions: [bedrock-agentcore:UpdateApiKeyCredentialProvider]
            resources: *api-key-credential-provider
            phases: [update]
          - reason: Delete the provider
            actions: [bedrock-agentcore:DeleteApiKeyCredentialProvider]
            resources: *api-key-credential-provider
            phases: [delete]
          - reason: Let AgentCore keep the API key in Secrets Manager
            actions: [secretsmanager:CreateSecret]
            resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:bedrock-agentcore-identity!*"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore change the stored API key
            actions: [secretsmanager:PutSecretValue]
            resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:bedrock-agentcore-identity!*"]
            phases: [update]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the stored API key
            actions: [secretsmanager:DeleteSecret]
            resources: ["arn:${partition}:secretsmanager:${region}:${account}:secret:bedrock-agentcore-identity!*"]
            phases: [delete]
            source: handlers
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/Browser:
        requests: [{ actions: [bedrock-agentcore:CreateBrowser], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the browser on every reconcile
            actions: [bedrock-agentcore:GetBrowser, bedrock-agentcore:ListTagsForResource]
            resources: &browser ["arn:${partition}:bedrock-agentcore:${region}:${account}:browser-custom/*"]
          - reason: Create and tag the browser; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateBrowser, bedrock-agentcore:TagResource]
            resources: *browser
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the browser's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *browser
            phases: [update]
          - reason: Delete the browser
            actions: [bedrock-agentcore:DeleteBrowser]
            resources: *browser
            phases: [delete]
          - reason: Give AgentCore the browser's role
            if_field: [spec.executionRoleARN, spec.executionRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.executionRoleARN}"]
            context: { iam:PassedToService: bedrock-agentcore.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore read the certificates
            if_field:
              - spec.certificates.location.secretsManager.secretARN
              - spec.certificates.location.secretsManager.secretRef
            actions: [secretsmanager:GetSecretValue]
            resources:
              - "arn:${partition}:secretsmanager:${region}:${account}:secret:${spec.certificates.location.secretsManager.secretARN}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses AgentCore in a VPC
            when: [first-use]
            if_field: [spec.networkConfiguration.networkMode=VPC]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/network.bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreNetwork"
            context: { iam:AWSServiceName: network.bedrock-agentcore.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/BrowserProfile:
        requests: [{ actions: [bedrock-agentcore:CreateBrowserProfile], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the profile on every reconcile
            actions: [bedrock-agentcore:GetBrowserProfile, bedrock-agentcore:ListTagsForResource]
            resources: &browser-profile ["arn:${partition}:bedrock-agentcore:${region}:${account}:browser-profile/*"]
          - reason: Create and tag the profile; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateBrowserProfile, bedrock-agentcore:TagResource]
            resources: *browser-profile
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the profile's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *browser-profile
            phases: [update]
          - reason: Delete the profile
            actions: [bedrock-agentcore:DeleteBrowserProfile]
            resources: *browser-profile
            phases: [delete]

      bedrockagentcorecontrol.services.k8s.aws/CodeInterpreter:
        requests: [{ actions: [bedrock-agentcore:CreateCodeInterpreter], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the interpreter on every reconcile
            actions: [bedrock-agentcore:GetCodeInterpreter, bedrock-agentcore:ListTagsForResource]
            resources: &code-interpreter
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:code-interpreter-custom/*"
          - reason: Create and tag the interpreter; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateCodeInterpreter, bedrock-agentcore:TagResource]
            resources: *code-interpreter
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the interpreter's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *code-interpreter
            phases: [update]
          - reason: Delete the interpreter
            actions: [bedrock-agentcore:DeleteCodeInterpreter]
            resources: *code-interpreter
            phases: [delete]
          - reason: Give AgentCore the interpreter's role
            if_field: [spec.executionRoleARN, spec.executionRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.executionRoleARN}"]
            context: { iam:PassedToService: bedrock-agentcore.amazonaws.com }
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore read the certificates
            if_field:
              - spec.certificates.location.secretsManager.secretARN
              - spec.certificates.location.secretsManager.secretRef
            actions: [secretsmanager:GetSecretValue]
            resources:
              - "arn:${partition}:secretsmanager:${region}:${account}:secret:${spec.certificates.location.secretsManager.secretARN}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses AgentCore in a VPC
            when: [first-use]
            if_field: [spec.networkConfiguration.networkMode=VPC]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/network.bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreNetwork"
            context: { iam:AWSServiceName: network.bedrock-agentcore.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/Gateway:
        requests: [{ actions: [bedrock-agentcore:CreateGateway], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the gateway on every reconcile
            actions: [bedrock-agentcore:GetGateway, bedrock-agentcore:ListTagsForResource]
            resources: &gateway ["arn:${partition}:bedrock-agentcore:${region}:${account}:gateway/*"]
          - reason: Create and tag the gateway; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateGateway, bedrock-agentcore:TagResource]
            resources: *gateway
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the gateway's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *gateway
            phases: [update]
          - reason: Change the gateway
            actions: [bedrock-agentcore:UpdateGateway]
            resources: *gateway
            phases: [update]
          - reason: Delete the gateway
            actions: [bedrock-agentcore:DeleteGateway]
            resources: *gateway
            phases: [delete]
          - reason: Give AgentCore the gateway's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.roleARN}"]
            context: { iam:PassedToService: bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AgentCore create the gateway's workload identity
            actions: [bedrock-agentcore:CreateWorkloadIdentity]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the gateway's workload identity
            actions: [bedrock-agentcore:DeleteWorkloadIdentity]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/*"
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Encrypt the gateway with your key
            if_field: [spec.kmsKeyARN, spec.kmsKeyRef]
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.kmsKeyARN}"]
            phases: [create, update]
            source: handlers
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/GatewayTarget:
        fields_unseen: true
        needs:
          - reason: Read the target on every reconcile
            actions: [bedrock-agentcore:GetGatewayTarget]
            resources: &parent-gateway
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:gateway/${spec.gatewayIdentifier}"
          - reason: Create the target
            actions: [bedrock-agentcore:CreateGatewayTarget]
            resources: *parent-gateway
            phases: [create]
          - reason: Change the target
            actions: [bedrock-agentcore:UpdateGatewayTarget]
            resources: *parent-gateway
            phases: [update]
          - reason: Delete the target
            actions: [bedrock-agentcore:DeleteGatewayTarget]
            resources: *parent-gateway
            phases: [delete]
          - reason: Let AgentCore fetch the tools of the target's MCP server
            if_field: [spec.targetConfiguration.mcp.mcpServer]
            actions: [bedrock-agentcore:SynchronizeGatewayTargets]
            resources: *parent-gateway
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AgentCore export the REST API's definition
            if_field: [spec.targetConfiguration.mcp.apiGateway]
            actions: [apigateway:GET]
            resources:
              - "arn:${partition}:apigateway:${region}::/restapis/${spec.targetConfiguration.mcp.apiGateway.restAPIID}/stages/${spec.targetConfiguration.mcp.apiGateway.stage}/exports/*"
            phases: [create, update]
            source: managed-policy
            inferred: true
          - reason: Let AgentCore read the target's schema
            if_field:
              - spec.targetConfiguration.mcp.lambda.toolSchema.s3.uri
              - spec.targetConfiguration.mcp.openAPISchema.s3.uri
              - spec.targetConfiguration.mcp.smithyModel.s3.uri
            actions: [s3:GetObject]
            resources: ["arn:${partition}:s3:::${schema-bucket}/*"]
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses private gateway targets
            when: [first-use]
            if_field: [spec.privateEndpoint]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreGatewayNetwork"
            context: { iam:AWSServiceName: bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: managed-policy
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/Harness:
        requests: [{ actions: [bedrock-agentcore:CreateHarness], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the harness on every reconcile
            actions: [bedrock-agentcore:GetHarness, bedrock-agentcore:ListTagsForResource]
            resources: &harness ["arn:${partition}:bedrock-agentcore:${region}:${account}:harness/*"]
          - reason: Create and tag the harness; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateHarness, bedrock-agentcore:TagResource]
            resources: *harness
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the harness's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *harness
            phases: [update]
          - reason: Change the harness
            actions: [bedrock-agentcore:UpdateHarness]
            resources: *harness
            phases: [update]
          - reason: Delete the harness
            actions: [bedrock-agentcore:DeleteHarness]
            resources: *harness
            phases: [delete]
          - reason: Give AgentCore the harness's role
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.executionRoleARN}"]
            context: { iam:PassedToService: bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Let AgentCore create the harness's runtime
            actions:
              - bedrock-agentcore:CreateAgentRuntime
              - bedrock-agentcore:CreateAgentRuntimeEndpoint
              - bedrock-agentcore:GetAgentRuntime
              - bedrock-agentcore:TagResource
            resources: *agent-runtime
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore change the harness's runtime
            actions: [bedrock-agentcore:UpdateAgentRuntime, bedrock-agentcore:UpdateAgentRuntimeEndpoint]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*/runtime-endpoint/DEFAULT"
            phases: [update]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the harness's runtime
            actions: [bedrock-agentcore:DeleteAgentRuntime, bedrock-agentcore:DeleteAgentRuntimeEndpoint]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*/runtime-endpoint/DEFAULT"
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Let AgentCore create the harness's workload identity
            actions: [bedrock-agentcore:CreateWorkloadIdentity]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/*"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the harness's workload identity
            actions: [bedrock-agentcore:DeleteWorkloadIdentity]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/*"
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Let AgentCore create the harness's memory
            unless_field: [spec.memory.agentCoreMemoryConfiguration, spec.memory.disabled]
            actions: [bedrock-agentcore:CreateMemory, bedrock-agentcore:GetMemory]
            resources: ["arn:${partition}:bedrock-agentcore:${region}:${account}:memory/*"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore change the harness's memory
            unless_field: [spec.memory.agentCoreMemoryConfiguration, spec.memory.disabled]
            actions: [bedrock-agentcore:UpdateMemory]
            resources: ["arn:${partition}:bedrock-agentcore:${region}:${account}:memory/*"]
            phases: [update]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the harness's memory
            unless_field: [spec.memory.agentCoreMemoryConfiguration, spec.memory.disabled]
            actions: [bedrock-agentcore:DeleteMemory]
            resources: ["arn:${partition}:bedrock-agentcore:${region}:${account}:memory/*"]
            phases: [delete]
            source: handlers
            inferred: true
          - reason: Encrypt the harness's memory with your key
            if_field:
              - spec.memory.managedMemoryConfiguration.encryptionKeyARN
              - spec.memory.managedMemoryConfiguration.encryptionKeyRef
            actions: [kms:CreateGrant, kms:Decrypt, kms:DescribeKey, kms:GenerateDataKey]
            resources:
              - "arn:${partition}:kms:${region}:${account}:key/${spec.memory.managedMemoryConfiguration.encryptionKeyARN}"
            phases: [create]
            source: handlers
            inferred: true
          - reason: Create the service-linked role, the first time this account uses AgentCore runtimes
            when: [first-use]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/runtime-identity.bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreRuntimeIdentity"
            context: { iam:AWSServiceName: runtime-identity.bedrock-agentcore.amazonaws.com }
            phases: [create]
            source: managed-policy
            inferred: true
          - reason: Create the service-linked role, the first time this account uses AgentCore in a VPC
            when: [first-use]
            if_field: [spec.environment.agentCoreRuntimeEnvironment.networkConfiguration.networkMode=VPC]
            actions: [iam:CreateServiceLinkedRole]
            resources:
              - "arn:${partition}:iam::${account}:role/aws-service-role/network.bedrock-agentcore.amazonaws.com/AWSServiceRoleForBedrockAgentCoreNetwork"
            context: { iam:AWSServiceName: network.bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: managed-policy
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/HarnessEndpoint:
        requests: [{ actions: [bedrock-agentcore:CreateHarnessEndpoint], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the endpoint on every reconcile
            actions: [bedrock-agentcore:GetHarnessEndpoint, bedrock-agentcore:ListTagsForResource]
            resources: &harness-endpoint
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:harness/${spec.harnessID}"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:harness/${spec.harnessID}/harness-endpoint/${spec.name}"
          - reason: Create the endpoint
            actions: [bedrock-agentcore:CreateHarnessEndpoint]
            resources: ["arn:${partition}:bedrock-agentcore:${region}:${account}:harness/${spec.harnessID}"]
            phases: [create]
          - reason: Tag the new endpoint; the controller always adds tags of its own
            actions: [bedrock-agentcore:TagResource]
            resources: *harness-endpoint
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the endpoint's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *harness-endpoint
            phases: [update]
          - reason: Change the endpoint
            actions: [bedrock-agentcore:UpdateHarnessEndpoint]
            resources: *harness-endpoint
            phases: [update]
          - reason: Delete the endpoint
            actions: [bedrock-agentcore:DeleteHarnessEndpoint]
            resources: *harness-endpoint
            phases: [delete]
          - reason: Let AgentCore create the endpoint on the harness's runtime
            actions: [bedrock-agentcore:CreateAgentRuntimeEndpoint]
            resources: *agent-runtime
            phases: [create]
            source: handlers
            inferred: true
          - reason: Let AgentCore change the endpoint on the harness's runtime
            actions: [bedrock-agentcore:UpdateAgentRuntimeEndpoint]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*/runtime-endpoint/*"
            phases: [update]
            source: handlers
            inferred: true
          - reason: Let AgentCore delete the endpoint on the harness's runtime
            actions: [bedrock-agentcore:DeleteAgentRuntimeEndpoint]
            resources:
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:runtime/*/runtime-endpoint/*"
            phases: [delete]
            source: handlers
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/Memory:
        requests: [{ actions: [bedrock-agentcore:CreateMemory], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the memory on every reconcile
            actions: [bedrock-agentcore:GetMemory, bedrock-agentcore:ListTagsForResource]
            resources: &memory ["arn:${partition}:bedrock-agentcore:${region}:${account}:memory/*"]
          - reason: Create and tag the memory; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreateMemory, bedrock-agentcore:TagResource]
            resources: *memory
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the memory's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *memory
            phases: [update]
          - reason: Change the memory
            actions: [bedrock-agentcore:UpdateMemory]
            resources: *memory
            phases: [update]
          - reason: Delete the memory
            actions: [bedrock-agentcore:DeleteMemory]
            resources: *memory
            phases: [delete]
          - reason: Give AgentCore the memory's role
            if_field: [spec.memoryExecutionRoleARN, spec.memoryExecutionRoleRef]
            actions: [iam:PassRole]
            resources: ["arn:${partition}:iam::${account}:role/${spec.memoryExecutionRoleARN}"]
            context: { iam:PassedToService: bedrock-agentcore.amazonaws.com }
            phases: [create, update]
            source: handlers
            inferred: true
          - reason: Encrypt the memory with your key
            if_field: [spec.encryptionKeyARN, spec.encryptionKeyRef]
            actions:
              - kms:CreateGrant
              - kms:Decrypt
              - kms:DescribeKey
              - kms:GenerateDataKey
              - kms:GenerateDataKeyWithoutPlaintext
              - kms:ReEncryptFrom
              - kms:ReEncryptTo
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKeyARN}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Read the encrypted memory on every reconcile
            if_field: [spec.encryptionKeyARN, spec.encryptionKeyRef]
            actions: [kms:Decrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKeyARN}"]
            source: handlers
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/Policy:
        fields_unseen: true
        needs:
          - reason: Read the policy on every reconcile
            actions: [bedrock-agentcore:GetPolicy]
            resources: &policy
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:policy-engine/${spec.policyEngineID}"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:policy-engine/${spec.policyEngineID}/policy/*"
          - reason: Create the policy
            actions: [bedrock-agentcore:CreatePolicy]
            resources: ["arn:${partition}:bedrock-agentcore:${region}:${account}:policy-engine/${spec.policyEngineID}"]
            phases: [create]
          - reason: Change the policy
            actions: [bedrock-agentcore:UpdatePolicy]
            resources: *policy
            phases: [update]
          - reason: Delete the policy
            actions: [bedrock-agentcore:DeletePolicy]
            resources: *policy
            phases: [delete]
          - reason: Manage a policy that names one gateway
            if_field: ["spec.definition.cedar.statement=*resource ==*"]
            actions: [bedrock-agentcore:ManageResourceScopedPolicy]
            resources: *gateway
            phases: [create, update, delete]
            source: handlers
            inferred: true
          - reason: Manage a policy that covers any gateway
            unless_field: ["spec.definition.cedar.statement=*resource ==*"]
            actions: [bedrock-agentcore:ManageAdminPolicy, bedrock-agentcore:ManageResourceScopedPolicy]
            resources: *gateway
            phases: [create, update, delete]
            source: handlers
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/PolicyEngine:
        requests: [{ actions: [bedrock-agentcore:CreatePolicyEngine], tags: { from: spec.tags, also: *default-tags } }]
        fields_unseen: true
        needs:
          - reason: Read the engine on every reconcile
            actions: [bedrock-agentcore:GetPolicyEngine, bedrock-agentcore:ListTagsForResource]
            resources: &policy-engine ["arn:${partition}:bedrock-agentcore:${region}:${account}:policy-engine/*"]
          - reason: Create and tag the engine; the controller always adds tags of its own
            actions: [bedrock-agentcore:CreatePolicyEngine, bedrock-agentcore:TagResource]
            resources: *policy-engine
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the engine's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *policy-engine
            phases: [update]
          - reason: Change the engine
            actions: [bedrock-agentcore:UpdatePolicyEngine]
            resources: *policy-engine
            phases: [update]
          - reason: Delete the engine
            actions: [bedrock-agentcore:DeletePolicyEngine]
            resources: *policy-engine
            phases: [delete]
          - reason: Encrypt the policies with your key
            if_field: [spec.encryptionKeyARN, spec.encryptionKeyRef]
            actions: [kms:CreateGrant, kms:DescribeKey, kms:GenerateDataKey]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKeyARN}"]
            phases: [create]
            source: handlers
            inferred: true
          - reason: Read the encrypted engine on every reconcile
            if_field: [spec.encryptionKeyARN, spec.encryptionKeyRef]
            actions: [kms:Decrypt]
            resources: ["arn:${partition}:kms:${region}:${account}:key/${spec.encryptionKeyARN}"]
            source: handlers
            inferred: true

      bedrockagentcorecontrol.services.k8s.aws/WorkloadIdentity:
        requests: [{ actions: [bedrock-agentcore:CreateWorkloadIdentity], tags: { from: spec.tags, also: *default-tags } }]
        needs:
          - reason: Read the identity on every reconcile
            actions: [bedrock-agentcore:GetWorkloadIdentity, bedrock-agentcore:ListTagsForResource]
            resources: &workload-identity
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default"
              - "arn:${partition}:bedrock-agentcore:${region}:${account}:workload-identity-directory/default/workload-identity/${spec.name}"
          - reason: Create the identity
            actions: [bedrock-agentcore:CreateWorkloadIdentity]
            resources: *workload-identity
            phases: [create]
          - reason: Tag the new identity; the controller always adds tags of its own
            actions: [bedrock-agentcore:TagResource]
            resources: *workload-identity
            phases: [create]
            source: handlers
            inferred: true
          - reason: Keep the identity's tags up to date
            actions: [bedrock-agentcore:TagResource, bedrock-agentcore:UntagResource]
            resources: *workload-identity
            phases: [update]
          - reason: Change the identity
            actions: [bedrock-agentcore:UpdateWorkloadIdentity]
            resources: *workload-identity
            phases: [update]
          - reason: Delete the identity
            actions: [bedrock-agentcore:DeleteWorkloadIdentity]
            resources: *workload-identity
            phases: [delete]
